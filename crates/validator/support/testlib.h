// testlib's interface for validators, on banrye's reads.
#ifndef _TESTLIB_H_
#define _TESTLIB_H_
#include "banrye_input.h"
#include "banrye_testlib_options.h"
#include "banrye_testlib_random.h"
#include "banrye_testlib_text.h"

#define LF ((char)10)
#define CR ((char)13)
#define TAB ((char)9)
#define SPACE ((char)' ')
#define EOFC (255)
#define NORETURN
#ifndef I64
#define I64 "%lld"
#define U64 "%llu"
#endif

enum TResult { _ok, _wa, _pe, _fail, _dirt, _points, _unexpected_eof = 8, _partially = 16 };
#define _pc(code) TResult(_partially + (code))

static bool banrye_may_end;

class pattern {
    std::string source;

public:
    pattern(std::string source) : source(source) {}
    std::string src() const { return source; }
    bool matches(const std::string &text, size_t from = 0, BANRYE_HERE) const { return banrye::matches(source, text.substr(from), here); }
};

// A variable's name, without the cost of a string for each read.
struct BanryeName {
    const char *text;
    BanryeName(const char *text = "") : text(text) {}
    BanryeName(const std::string &text) : text(text.c_str()) {}
};

struct BanryePattern {
    std::string text;
    BanryePattern(const char *text) : text(text) {}
    BanryePattern(const std::string &text) : text(text) {}
    BanryePattern(const pattern &own) : text(own.src()) {}
};

#define BANRYE_NAMED BanryeName name = BanryeName(), BANRYE_HERE
#define BANRYE_NAMES BanryeName name = BanryeName(), int = 1, BANRYE_HERE
#define BANRYE_EACH(separator, read) { return banrye::several(count, strict ? separator : 0, here, [&] { return read; }); }

#define BANRYE_NUMBERS(Type, one, many, least, most, read)                                           \
    Type one(Type lo, Type hi, BANRYE_NAMED) { return gap(here), read; }                             \
    Type one(BANRYE_HERE) { return one(least, most, "", here); }                                     \
    std::vector<Type> many(int count, Type lo, Type hi, BANRYE_NAMES) BANRYE_EACH(' ', (gap(here), (Type)(read))) \
    std::vector<Type> many(int count, int = 1, BANRYE_HERE) BANRYE_EACH(' ', one(here))

#define BANRYE_LOOSE banrye::real(lo, hi, banrye::LOOSE, 0, banrye::ANY_DECIMALS, name.text, here).real

#define BANRYE_STRICT(one, many)                                                                     \
    double one(double lo, double hi, int least, int most, BANRYE_NAMED) {                            \
        return gap(here), banrye::real(lo, hi, banrye::PLAIN, least, most, name.text, here).real;    \
    }                                                                                                \
    std::vector<double> many(int count, double lo, double hi, int least, int most, BANRYE_NAMES)     \
        BANRYE_EACH(' ', one(lo, hi, least, most, name, here))

#define BANRYE_TEXTS(one, many, into, kind, before, separator)                                           \
    std::string one(const BanryePattern &form, BANRYE_NAMED) { return before, banrye::text(kind, form.text, name.text, here); } \
    std::string one(BANRYE_HERE) { return one("[^]*", "", here); }                                       \
    void into(std::string &result, const BanryePattern &form, BANRYE_NAMED) { result = one(form, name, here); } \
    void into(std::string &result, BANRYE_HERE) { result = one(here); }                                  \
    std::vector<std::string> many(int count, const BanryePattern &form, BANRYE_NAMES)                    \
        BANRYE_EACH(separator, one(form, name, here))                                                    \
    std::vector<std::string> many(int count, int = 1, BANRYE_HERE) BANRYE_EACH(separator, one(here))

struct InStream {
    bool strict = true;
    size_t maxFileSize = 0, maxTokenLength = 0, maxMessageLength = 0;

    BANRYE_NUMBERS(int, readInt, readInts, INT_MIN, INT_MAX, banrye::integer(lo, hi, name.text, here))
    BANRYE_NUMBERS(int, readInteger, readIntegers, INT_MIN, INT_MAX, banrye::integer(lo, hi, name.text, here))
    BANRYE_NUMBERS(long long, readLong, readLongs, LLONG_MIN, LLONG_MAX, banrye::integer(lo, hi, name.text, here))
    BANRYE_NUMBERS(unsigned long long, readUnsignedLong, readUnsignedLongs, 0ULL, ULLONG_MAX, wide(lo, hi, name, here))
    BANRYE_NUMBERS(double, readReal, readReals, -HUGE_VAL, HUGE_VAL, BANRYE_LOOSE)
    BANRYE_NUMBERS(double, readDouble, readDoubles, -HUGE_VAL, HUGE_VAL, BANRYE_LOOSE)
    BANRYE_STRICT(readStrictReal, readStrictReals)
    BANRYE_STRICT(readStrictDouble, readStrictDoubles)
    BANRYE_TEXTS(readToken, readTokens, readTokenTo, banrye::TOKEN, gap(here), ' ')
    BANRYE_TEXTS(readWord, readWords, readWordTo, banrye::TOKEN, gap(here), ' ')
    BANRYE_TEXTS(readLine, readLines, readLineTo, banrye::LINE, void(), 0)
    BANRYE_TEXTS(readString, readStrings, readStringTo, banrye::LINE, void(), 0)

    unsigned long long readLong(unsigned long long lo, unsigned long long hi, BANRYE_NAMED) { return gap(here), wide(lo, hi, name, here); }
    std::vector<unsigned long long> readLongs(int count, unsigned long long lo, unsigned long long hi, BANRYE_NAMES)
        BANRYE_EACH(' ', readLong(lo, hi, name, here))

    char readChar(char wanted, BANRYE_HERE) { return banrye::simple(banrye::LITERAL, here, wanted), wanted; }
    char readSpace(BANRYE_HERE) { return readChar(' ', here); }
    void readEoln(BANRYE_HERE) { readChar('\n', here); }
    void readEof(BANRYE_HERE) { banrye::simple(banrye::END, here), banrye_may_end = true; }
    char readChar(BANRYE_HERE) { return banrye::simple(banrye::CHARACTER, here); }
    char nextChar(BANRYE_HERE) { return readChar(here); }
    void skipChar(BANRYE_HERE) { readChar(here); }
    void unreadChar(char, BANRYE_HERE) { banrye::simple(banrye::UNREAD, here); }
    char curChar(BANRYE_HERE) { return banrye::ahead(here); }
    void skipBlanks(BANRYE_HERE) { banrye::simple(banrye::BLANKS, here); }
    bool eof(BANRYE_HERE) { return banrye::simple(banrye::AT_END, here); }
    bool seekEof(BANRYE_HERE) { return skipBlanks(here), eof(here); }
    bool eoln(BANRYE_HERE) { return banrye::simple(banrye::AT, here, '\n') && readChar('\n', here); }
    bool seekEoln(BANRYE_HERE) { return banrye::simple(banrye::BLANKS, here, ' '), eoln(here); }
    void nextLine(BANRYE_HERE) { readLine(here); }
    void setTestCase(int) {}
    void close() {}

    // `inf.ensuref(...)` and `inf.quitf(...)` meet the macros below too.
    template <class... Arguments>
    void banrye_ensure(int line, bool holds, const char *format, Arguments... arguments) {
        holds ? banrye::passed() : banrye::fail(line, format, arguments...);
    }
    // In a validator every result is a failure, even `_ok`.
    template <class... Arguments>
    void banrye_quit(int line, TResult, const char *format, Arguments... arguments) {
        banrye::fail(line, format, arguments...);
    }
    void quit(TResult result, const std::string &message, BANRYE_HERE) { banrye_quit(here.number, result, "%s", message.c_str()); }
    void quits(TResult result, const std::string &message, BANRYE_HERE) { quit(result, message, here); }

private:
    void gap(banrye::Line here) {
        if (!strict) banrye::simple(banrye::GAP, here);
    }

    // A number beyond 63 bits is chosen as a string of digits.
    unsigned long long wide(unsigned long long lo, unsigned long long hi, BanryeName name, banrye::Line here) {
        if (hi <= LLONG_MAX) return banrye::integer(lo, hi, name.text, here);
        std::string digits = banrye::text(banrye::TOKEN, "0|[1-9][0-9]{0,19}", name.text, here);
        unsigned long long value = strtoull(digits.c_str(), nullptr, 10);
        banrye::check(std::to_string(value) == digits && lo <= value && value <= hi, "a number is out of range", here);
        return value;
    }
};

static InStream inf;

static struct Validator {
    bool has_arguments = false;
    const char *named_testset = nullptr, *named_group = "";
    int test_case = -1;
    // Each between line feeds.
    std::string features;

    std::string testset(BANRYE_HERE) const { return argument(named_testset ? named_testset : "tests", here); }
    std::string group(BANRYE_HERE) const { return argument(named_group, here); }
    int testCase() const { return test_case; }

private:
    const char *argument(const char *value, banrye::Line here) const {
        return banrye::check(has_arguments, "registerValidation was not given argc and argv", here), value;
    }
} validator;

inline void registerValidation() {
    banrye::objection = [](int status) {
        if (status && status != 42) return (const char *)nullptr;
        return banrye_may_end ? banrye_options.objection() : "the validator ends without readEof";
    };
}
inline void registerValidation(int count, char **arguments) {
    registerValidation();
    validator.has_arguments = true;
    for (int at = 1; at + 1 < count; at++) {
        if (!strcmp(arguments[at], "--testset")) validator.named_testset = arguments[++at];
        else if (!strcmp(arguments[at], "--group")) validator.named_group = arguments[++at];
        else if (!strcmp(arguments[at], "--testCase")) validator.test_case = atoi(arguments[++at]);
    }
}
inline void disableFinalizeGuard() { banrye_may_end = true, suppressEnsureNoUnusedOpts(); }
inline std::string getTestset() { return validator.named_testset ? validator.named_testset : ""; }
inline std::string getGroup() { return validator.named_group; }
inline void setTestCase(int) {}
inline void unsetTestCase() {}
inline bool banrye_has_feature(const std::string &name) { return validator.features.find('\n' + name + '\n') != name.npos; }
inline void addFeature(const std::string &name, BANRYE_HERE) {
    banrye::check(!banrye_has_feature(name), "this feature is added twice", here);
    validator.features += '\n' + name + '\n';
}
inline void feature(const std::string &name, BANRYE_HERE) { banrye::check(banrye_has_feature(name), "this feature was never added", here); }
// What a validator prints is no part of its verdict.
template <class... Values>
void println(const Values &...) {}
inline void halt(int status) { exit(status); }
inline void setName(const char *, ...) {}

template <class... Arguments>
void banrye_ensure(int line, bool holds, const char *format, Arguments... arguments) {
    inf.banrye_ensure(line, holds, format, arguments...);
}
template <class... Arguments>
void banrye_quit(int line, TResult result, const char *format, Arguments... arguments) {
    inf.banrye_quit(line, result, format, arguments...);
}
inline void quit(TResult result, const std::string &message, BANRYE_HERE) { inf.quit(result, message, here); }
template <class T, class... Arguments>
void expectedButFound(TResult, T expected, T found, const char *about = "", Arguments... arguments) {
    std::string start = *about ? ::format(about, arguments...) + ": " : "";
    banrye::fail(banrye::LATEST, "%swanted %s, and got %s", start.c_str(), vtos(expected).c_str(), vtos(found).c_str());
}
inline void __testlib_fail(const std::string &message, BANRYE_HERE) { inf.quit(_fail, message, here); }

#define ensuref(holds, ...) banrye_ensure(__LINE__, bool(holds), __VA_ARGS__)
#define ensure(...) banrye_ensure(__LINE__, bool(__VA_ARGS__), "ensure(%s) fails", #__VA_ARGS__)
#define ensure_ext(holds) ensure(holds)
#define quitf(...) banrye_quit(__LINE__, __VA_ARGS__)
#define quitif(fails, result, ...) banrye_ensure(__LINE__, !(fails), __VA_ARGS__)

// Each tests its text with a pattern, so that the text is drafted from that pattern.
inline long long stringToLongLong(InStream &, const std::string &text, BANRYE_HERE) {
    long long value = strtoll(text.c_str(), nullptr, 10);
    bool is_plain = banrye::matches("0|-?[1-9][0-9]{0,18}", text, here);
    return banrye::check(is_plain && std::to_string(value) == text, "the text is no integer of 64 bits", here), value;
}
inline unsigned long long stringToUnsignedLongLong(InStream &, const std::string &text, BANRYE_HERE) {
    unsigned long long value = strtoull(text.c_str(), nullptr, 10);
    bool is_plain = banrye::matches("0|[1-9][0-9]{0,19}", text, here);
    return banrye::check(is_plain && std::to_string(value) == text, "the text is no unsigned integer of 64 bits", here), value;
}
inline double stringToDouble(InStream &, const std::string &text, BANRYE_HERE) {
    char *end;
    double value = strtod(text.c_str(), &end);
    bool is_decimal = banrye::matches("-?(0|[1-9][0-9]*)", text, here) || text.find_first_not_of("0123456789+-.eE") == text.npos;
    return banrye::check(is_decimal && !text.empty() && !*end, "the text is no number", here), value;
}
inline double stringToStrictDouble(InStream &, const std::string &text, int least, int most, BANRYE_HERE) {
    std::string decimals = ::format(".[0-9]{%d,%d}", least ? least : 1, most), wholes = "0|[1-9][0-9]*";
    std::string fractions = "0" + decimals + "|[1-9][0-9]*" + decimals;
    bool is_plain = banrye::matches("-?(" + (!most ? wholes : least ? fractions : wholes + "|" + fractions) + ")", text, here);
    double value = strtod(text.c_str(), nullptr);
    bool is_held = text.size() <= 1000 && !banrye_is_huge(value) && (value || text[0] != '-');
    return banrye::check(is_plain && is_held, "the text is no plain number with the wanted decimals", here), value;
}
#endif
