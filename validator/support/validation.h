// The interface of BAPCtools' input validators, on banrye's reads.
#pragma once
#include <array>
#include <bitset>
#include <cassert>
#include <iomanip>
#include <numeric>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "banrye_input.h"

struct ArbitraryTag {
    bool unique = false, strict = false;
    int direction = 0;
    constexpr ArbitraryTag operator|(ArbitraryTag other) const {
        return {unique || other.unique, strict || other.strict, direction + other.direction};
    }
};
constexpr ArbitraryTag Arbitrary, Unique{true}, Increasing{false, false, 1}, Decreasing{false, false, -1},
    StrictlyIncreasing{false, true, 1}, StrictlyDecreasing{false, true, -1};
enum Separator { Space, Newline };

class InputValidator {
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
        if (!tag.unique && !tag.direction) return value;
        History<T> &history = histories<T>()[name];
        if (tag.unique) banrye::check(history.all.insert(value).second, "the values are not unique", here);
        if (tag.direction && history.last) {
            const T &low = tag.direction > 0 ? *history.last : value, &high = tag.direction > 0 ? value : *history.last;
            banrye::check(tag.strict ? low < high : low <= high, "the values are not in order", here);
        }
        return *(history.last = value);
    }

    template <class Read>
    auto row(Name name, int count, Separator separator, banrye::Line here, Read read) {
        histories<decltype(read())>().erase(name);
        auto values = banrye::several(count, separator == Space ? ' ' : '\n', here, read);
        return newline(here), values;
    }

    static std::string form(long long least, long long most, std::string_view characters) {
        std::string set = characters.empty() ? "^" : banrye::escaped(std::string(characters));
        return "[" + set + "]{" + std::to_string(least) + "," + std::to_string(most) + "}";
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

    banrye::Line start;

public:
    static constexpr bool gen = false;

    explicit InputValidator(int = 0, char ** = nullptr, BANRYE_HERE) : start(here) {}
    ~InputValidator() { eof_and_AC(start); }

    void space(BANRYE_HERE) { banrye::simple(banrye::LITERAL, here, ' '); }
    void newline(BANRYE_HERE) { banrye::simple(banrye::LITERAL, here, '\n'); }
    bool peek(char next, Name = "", BANRYE_HERE) {
        return next == char(EOF) ? banrye::simple(banrye::AT_END, here) : banrye::simple(banrye::AT, here, next);
    }
    void eof_and_AC(BANRYE_HERE) { banrye::simple(banrye::END, here), exit(42); }

    long long read_integer(Name name, long long lo, long long hi, Tag tag = {}, BANRYE_HERE) {
        return tagged(banrye::integer(lo, hi, name.c_str(), here), name, tag, here);
    }
    long double read_float(Name name, long double lo, long double hi, Tag tag = {}, BANRYE_HERE) {
        return tagged<long double>(banrye::real(lo, hi, 0, 1000, name.c_str(), here), name, tag, here);
    }
    std::string read_string(Name name, long long least, long long most, std::string_view characters = "", Tag tag = {}, BANRYE_HERE) {
        return tagged(banrye::text(banrye::TOKEN, form(least, most, characters), name.c_str(), here), name, tag, here);
    }
    std::string read_line(Name name, long long least, long long most, std::string_view characters = "", BANRYE_HERE) {
        std::string line = banrye::text(banrye::LINE, form(least, most, characters), name.c_str(), here);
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
    void WA(const Parts &...parts) { check(Condition(false, start), parts...); }
    template <class T>
    void log_constraint(Name, T, T, T) {}
};
