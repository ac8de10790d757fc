// The interface of BAPCtools' input validators, on banrye's reads.
#pragma once
#include <array>
#include <bitset>
#include <cassert>
#include <iomanip>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "banrye_input.h"
#include "banrye_slow_headers.h"

struct ArbitraryTag {
    bool unique = false, strict = false, increasing = false, decreasing = false;
    constexpr ArbitraryTag operator|(ArbitraryTag other) const {
        return {unique || other.unique, strict || other.strict, increasing || other.increasing, decreasing || other.decreasing};
    }
};
constexpr ArbitraryTag Arbitrary, Unique{true}, Increasing{false, false, true}, Decreasing{false, false, false, true},
    StrictlyIncreasing{false, true, true}, StrictlyDecreasing{false, true, false, true};
enum Separator { Space, Newline };

class Validator {
    using Name = const std::string &;
    using Tag = ArbitraryTag;

    template <class T>
    struct History {
        std::set<T> all;
        std::optional<T> last;
    };
    template <class T>
    std::map<std::string, History<T>> &histories() {
        static std::map<std::string, History<T>> by_name;
        return by_name;
    }

    template <class T>
    T tagged(T value, Name name, Tag tag, banrye::Line here) {
        bool is_ordered = tag.increasing || tag.decreasing;
        // A number with no tag still comes before the next one of its name.
        if (!tag.unique && !is_ordered && !std::is_arithmetic<T>()) return value;
        History<T> &history = histories<T>()[name];
        banrye::passed();
        if (tag.unique) banrye::check(history.all.insert(value).second, "the values are not unique", here);
        auto ascend = [&](const T &low, const T &high) {
            banrye::check(tag.strict ? low < high : low <= high, "the values are not in order", here);
        };
        if (tag.increasing && history.last) ascend(*history.last, value);
        if (tag.decreasing && history.last) ascend(value, *history.last);
        if (is_ordered || !tag.unique) history.last = value;
        return banrye::passed(), value;
    }

    // A bound such as the double 0.1 is a little off the long double that "0.1" is read as, and may shut it out.
    static double inward(long double bound, int direction) {
        char text[40];
        snprintf(text, sizeof text, "%.15Lg", bound);
        long double spelled = strtold(text, nullptr);
        bool is_shut_out = (double)spelled == (double)bound && (spelled - bound) * direction < 0;
        return is_shut_out ? nextafter((double)bound, direction * HUGE_VAL) : (double)bound;
    }

    template <class Read>
    auto row(Name name, int count, Separator separator, banrye::Line here, Read read) {
        histories<decltype(read())>().erase(name);
        auto values = banrye::several(count, separator == Space ? ' ' : '\n', here, read);
        return newline(here), values;
    }

    static std::string form(long long least, long long most, std::string_view characters, const char *any) {
        std::string set = characters.empty() ? any : banrye::escaped(std::string(characters));
        return "[" + set + "]{" + std::to_string(least < 0 ? 0 : least) + "," + std::to_string(most) + "}";
    }

    template <class... Parts>
    static std::string joined(const Parts &...parts) {
        std::ostringstream text;
        return (text << ... << parts), text.str();
    }

    struct Condition {
        bool holds;
        banrye::Line here;
        template <class T>
        Condition(const T &holds, BANRYE_HERE) : holds(holds), here(here) {}
    };

    template <class T>
    T only_generators() {
        return banrye::fail(banrye::LATEST, "banrye has the gen_ functions only for branches that test `gen`"), T();
    }

    banrye::Line start;
    int argument_count;
    char **arguments;

protected:
    Validator(int count, char **arguments, banrye::Line here) : start(here), argument_count(count), arguments(arguments) {
        banrye::objection = banrye::unless_42;
    }

public:
    static constexpr bool gen = false, ws = true, case_sensitive = true, strict_float = true;
#ifdef BANRYE_HAS_RANDOM
    std::mt19937_64 rng{3141592653};
#endif

    Validator(const Validator &) = delete;
    ~Validator() { eof_and_AC(start); }

    std::string_view get_param(std::string_view name, std::string_view otherwise) {
        for (int at = 1; at + 1 < argument_count; at++)
            if (arguments[at][0] == '-' && name == arguments[at] + 1) return arguments[at + 1];
        return otherwise;
    }
    std::string &lowercase(std::string &text) const { return text; }
    // A handler runs only once the input is refused.
    template <class Handler>
    void set_WA_handler(Handler) {}

#define BANRYE_GENERATOR(Type, name) \
    template <class... Arguments>    \
    Type name(Arguments...) { return only_generators<Type>(); }
    BANRYE_GENERATOR(long long, gen_integer)
    BANRYE_GENERATOR(long double, gen_float)
    BANRYE_GENERATOR(std::string, gen_string)
    BANRYE_GENERATOR(std::vector<long long>, gen_integers)
    BANRYE_GENERATOR(std::vector<long double>, gen_floats)
    BANRYE_GENERATOR(std::vector<std::string>, gen_strings)

    void space(BANRYE_HERE) { banrye::simple(banrye::LITERAL, here, ' '); }
    void newline(BANRYE_HERE) { banrye::simple(banrye::LITERAL, here, '\n'); }
    bool peek(char next, Name = "", BANRYE_HERE) { return banrye::simple(banrye::AT, here, next); }
    void eof_and_AC(BANRYE_HERE) { banrye::simple(banrye::END, here), exit(42); }

    long long read_integer(Name name, long long lo, long long hi, Tag tag = {}, BANRYE_HERE) {
        return tagged(banrye::integer(lo, hi, name.c_str(), here), name, tag, here);
    }
    long double read_float(Name name, long double lo, long double hi, Tag tag = {}, BANRYE_HERE) {
        banrye::Call call = banrye::real(inward(lo, 1), inward(hi, -1), banrye::SCIENTIFIC, 0, banrye::ANY_DECIMALS, name.c_str(), here);
        long double value = strtold(std::string(call.text, call.length).c_str(), nullptr);
        banrye::check(lo <= value && value <= hi, "a number is out of range", here);
        return tagged(value, name, tag, here);
    }
    std::string read_string(Name name, long long least, long long most, std::string_view characters = "", Tag tag = {}, BANRYE_HERE) {
        return tagged(banrye::text(banrye::TOKEN, form(least, most, characters, "^\v\f"), name.c_str(), here), name, tag, here);
    }
    std::string read_line(Name name, long long least, long long most, std::string_view characters = "", BANRYE_HERE) {
        std::string line = banrye::text(banrye::LINE, form(least, most, characters, "^"), name.c_str(), here);
        return banrye::check(!least || !isspace(line[0]), "the line starts with white space", here), line;
    }
    std::vector<long long> read_integers(Name name, int count, long long lo, long long hi, Tag tag = {}, Separator separator = Space, BANRYE_HERE) {
        return row(name, count, separator, here, [&] { return read_integer(name, lo, hi, tag, here); });
    }
    std::vector<long double> read_floats(Name name, int count, long double lo, long double hi, Tag tag = {}, Separator separator = Space, BANRYE_HERE) {
        return row(name, count, separator, here, [&] { return read_float(name, lo, hi, tag, here); });
    }
    std::vector<std::string> read_strings(Name name, int count, int least, int most, std::string_view characters = "", Tag tag = {}, Separator separator = Space, BANRYE_HERE) {
        return row(name, count, separator, here, [&] { return read_string(name, least, most, characters, tag, here); });
    }
    std::string test_strings(std::vector<std::string> words, Name name = "", BANRYE_HERE) {
        std::string pattern;
        for (const std::string &word : words) pattern += (pattern.empty() ? "" : "|") + banrye::escaped(word);
        return banrye::text(banrye::TOKEN, pattern, name.c_str(), here);
    }
    std::string test_string(std::string word, Name name = "", BANRYE_HERE) { return test_strings({word}, name, here); }

    template <class... Parts>
    void check(Condition condition, const Parts &...parts) {
        static bool has_failed;
        if (condition.holds) return banrye::passed();
        // Only the first message is kept, and building one would bury the comparison that failed.
        banrye::fail(condition.here.number, "%s", std::exchange(has_failed, true) ? "" : joined(parts...).c_str());
    }
    template <class... Parts>
    void WA(const Parts &...parts) { check(Condition(false, banrye::Line(banrye::LATEST)), parts...); }
    template <class T>
    void log_constraint(Name, T, T, T) {}
};

struct InputValidator : Validator {
    explicit InputValidator(int count = 0, char **arguments = nullptr, BANRYE_HERE) : Validator(count, arguments, here) {}
};
