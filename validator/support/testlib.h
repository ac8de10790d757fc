// testlib's interface for validators, on banrye's reads.
#ifndef _TESTLIB_H_
#define _TESTLIB_H_
#include "banrye_input.h"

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
#define BANRYE_EACH(separator, read) { return banrye::several(count, separator, here, [&] { return read; }); }

#define BANRYE_NUMBERS(Type, one, many, least, most, read)                                           \
    Type one(Type lo, Type hi, BANRYE_NAMED) { return read; }                                        \
    Type one(BANRYE_HERE) { return one(least, most, "", here); }                                     \
    std::vector<Type> many(int count, Type lo, Type hi, BANRYE_NAMES) BANRYE_EACH(' ', (Type)(read)) \
    std::vector<Type> many(int count, int = 1, BANRYE_HERE) BANRYE_EACH(' ', one(here))

#define BANRYE_STRICT(one, many)                                                                     \
    double one(double lo, double hi, int least, int most, BANRYE_NAMED) {                            \
        return banrye::real(lo, hi, least, most, name.text, here);                                   \
    }                                                                                                \
    std::vector<double> many(int count, double lo, double hi, int least, int most, BANRYE_NAMES)     \
        BANRYE_EACH(' ', one(lo, hi, least, most, name, here))

#define BANRYE_TEXTS(one, many, into, kind, separator)                                                   \
    std::string one(const BanryePattern &form, BANRYE_NAMED) { return banrye::text(kind, form.text, name.text, here); } \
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
    BANRYE_NUMBERS(double, readReal, readReals, -1e300, 1e300, banrye::real(lo, hi, -1, -1, name.text, here))
    BANRYE_NUMBERS(double, readDouble, readDoubles, -1e300, 1e300, banrye::real(lo, hi, -1, -1, name.text, here))
    BANRYE_STRICT(readStrictReal, readStrictReals)
    BANRYE_STRICT(readStrictDouble, readStrictDoubles)
    BANRYE_TEXTS(readToken, readTokens, readTokenTo, banrye::TOKEN, ' ')
    BANRYE_TEXTS(readWord, readWords, readWordTo, banrye::TOKEN, ' ')
    BANRYE_TEXTS(readLine, readLines, readLineTo, banrye::LINE, 0)
    BANRYE_TEXTS(readString, readStrings, readStringTo, banrye::LINE, 0)

    unsigned long long readLong(unsigned long long lo, unsigned long long hi, BANRYE_NAMED) { return wide(lo, hi, name, here); }
    std::vector<unsigned long long> readLongs(int count, unsigned long long lo, unsigned long long hi, BANRYE_NAMES)
        BANRYE_EACH(' ', wide(lo, hi, name, here))

    char readChar(char wanted, BANRYE_HERE) { return banrye::simple(banrye::LITERAL, here, wanted), wanted; }
    char readSpace(BANRYE_HERE) { return readChar(' ', here); }
    void readEoln(BANRYE_HERE) { readChar('\n', here); }
    void readEof(BANRYE_HERE) { banrye::simple(banrye::END, here); }
    char readChar(BANRYE_HERE) { return banrye::simple(banrye::CHARACTER, here); }
    char nextChar(BANRYE_HERE) { return readChar(here); }
    void skipChar(BANRYE_HERE) { readChar(here); }
    void unreadChar(char, BANRYE_HERE) { banrye::simple(banrye::UNREAD, here); }
    char curChar(BANRYE_HERE) {
        char next = readChar(here);
        return unreadChar(next, here), next;
    }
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
    template <class... Arguments>
    void banrye_quit(int line, TResult result, const char *format, Arguments... arguments) {
        result == _ok ? exit(0) : banrye::fail(line, format, arguments...);
    }
    void quit(TResult result, const std::string &message, BANRYE_HERE) { banrye_quit(here.number, result, "%s", message.c_str()); }
    void quits(TResult result, const std::string &message, BANRYE_HERE) { quit(result, message, here); }

private:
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
    std::string _testset, _group;
    std::string testset() const { return _testset; }
    std::string group() const { return _group; }
} validator;

inline void registerValidation() {}
inline void registerValidation(int count, char **arguments) {
    for (int at = 1; at + 1 < count; at++) {
        if (!strcmp(arguments[at], "--testset")) validator._testset = arguments[at + 1];
        if (!strcmp(arguments[at], "--group")) validator._group = arguments[at + 1];
    }
}
inline void setTestCase(int) {}
inline void unsetTestCase() {}
inline void addFeature(const std::string &) {}
inline void feature(const std::string &) {}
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
inline void __testlib_fail(const std::string &message, BANRYE_HERE) { inf.quit(_fail, message, here); }

#define ensuref(holds, ...) banrye_ensure(__LINE__, bool(holds), __VA_ARGS__)
#define ensure(...) banrye_ensure(__LINE__, bool(__VA_ARGS__), "ensure(%s) fails", #__VA_ARGS__)
#define ensure_ext(holds) ensure(holds)
#define quitf(...) banrye_quit(__LINE__, __VA_ARGS__)
#define quitif(fails, result, ...) banrye_ensure(__LINE__, !(fails), __VA_ARGS__)

template <class... Arguments>
std::string format(const char *form, Arguments... arguments) {
    std::string text(snprintf(nullptr, 0, form, arguments...), 0);
    snprintf(&text[0], text.size() + 1, form, arguments...);
    return banrye::passed(), text;
}
template <class... Arguments>
std::string format(const std::string &form, Arguments... arguments) { return ::format(form.c_str(), arguments...); }

template <class T>
std::string vtos(const T &value) {
    std::ostringstream text;
    return text << value, text.str();
}
template <class T>
std::string toString(const T &value) { return vtos(value); }
inline bool isBlanks(char character) { return character && strchr(" \t\r\n", character); }
inline bool isEoln(char character) { return character == LF || character == CR; }
inline std::string compress(const std::string &text) { return text.substr(0, 64); }
inline std::string englishEnding(int number) {
    return number % 100 / 10 == 1 ? "th" : number % 10 == 1 ? "st" : number % 10 == 2 ? "nd" : number % 10 == 3 ? "rd" : "th";
}
inline std::string trim(const std::string &text) {
    size_t first = text.find_first_not_of(" \t\r\n");
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}
inline std::string upperCase(std::string text) { return std::transform(text.begin(), text.end(), text.begin(), ::toupper), text; }
inline std::string lowerCase(std::string text) { return std::transform(text.begin(), text.end(), text.begin(), ::tolower), text; }
inline std::vector<std::string> split(const std::string &text, const std::string &separators) {
    std::vector<std::string> parts(!text.empty());
    for (char character : text) separators.find(character) == text.npos ? parts.back().push_back(character) : parts.push_back("");
    return parts;
}
inline std::vector<std::string> split(const std::string &text, char separator) { return split(text, std::string(1, separator)); }
template <class Separators>
std::vector<std::string> tokenize(const std::string &text, Separators separators) {
    std::vector<std::string> parts = split(text, separators);
    return parts.erase(std::remove(parts.begin(), parts.end(), ""), parts.end()), parts;
}
#endif
