// testlib's interface for interactors and checkers, on plain streams.
#ifndef _TESTLIB_H_
#define _TESTLIB_H_
#include <cassert>

#include "banrye_pattern.h"
#include "banrye_testlib_options.h"
#include "banrye_testlib_random.h"
#include "banrye_testlib_text.h"

#define LF ((char)10)
#define CR ((char)13)
#define TAB ((char)9)
#define SPACE ((char)' ')
#define EOFC (255)
#define NORETURN [[noreturn]]
#ifndef I64
#define I64 "%lld"
#define U64 "%llu"
#endif

enum TResult { _ok, _wa, _pe, _fail, _dirt, _points, _unexpected_eof = 8, _partially = 16 };
#define _pc(code) TResult(_partially + (code))

static std::fstream tout;
static bool banrye_is_checker;
static int banrye_test_case;

// Declares `text`, from the `form` and the arguments after it.
#define BANRYE_FORMATTED                                         \
    va_list first, again;                                        \
    va_start(first, form), va_copy(again, first);                \
    std::string text(vsnprintf(nullptr, 0, form, first), 0);     \
    vsnprintf(&text[0], text.size() + 1, form, again), va_end(first), va_end(again)

NORETURN inline void quit(TResult result, const std::string &message);

#define BANRYE_MANY(Type, many, parameters, read)                \
    std::vector<Type> many parameters {                          \
        if (count < 0) quit(_fail, "a count is negative");       \
        std::vector<Type> values;                                \
        while (count--) values.push_back(read);                  \
        return values;                                           \
    }

#define BANRYE_NUMBERS(Type, one, many, parse)                                                                   \
    Type one() { return parse<Type>(readToken()); }                                                              \
    Type one(Type lo, Type hi, const std::string &name = "") { return within(one(), lo, hi, name); }             \
    BANRYE_MANY(Type, many, (int count, Type lo, Type hi, const std::string &name = "", int = 1), one(lo, hi, name)) \
    BANRYE_MANY(Type, many, (int count, int = 1), one())

#define BANRYE_TEXTS(one, many, into, read)                                                                      \
    std::string one() { return read(); }                                                                         \
    std::string one(const pattern &form, const std::string &name = "") { return matching(read(), form, name); }  \
    void into(std::string &text) { text = read(); }                                                              \
    void into(std::string &text, const pattern &form, const std::string &name = "") { text = one(form, name); }  \
    BANRYE_MANY(std::string, many, (int count, const pattern &form, const std::string &name = "", int = 1), one(form, name)) \
    BANRYE_MANY(std::string, many, (int count, int = 1), one())

// It never reads further than it must, since the other side may be waiting for a reply.
struct InStream {
    FILE *file = nullptr;
    // Only the program's output can earn it a refusal. A fault in any other stream is the judge's own.
    bool is_output = false, strict = false;
    size_t maxFileSize = 0, maxTokenLength = 0, maxMessageLength = 0;

    NORETURN void quit(TResult result, const std::string &message) { ::quit(is_output ? result : _fail, message); }
    NORETURN void quits(TResult result, const std::string &message) { quit(result, message); }
    NORETURN void quitf(TResult result, const char *form, ...) { BANRYE_FORMATTED; quit(result, text); }
    void quitif(bool fails, TResult result, const char *form, ...) { if (fails) { BANRYE_FORMATTED; quit(result, text); } }
    void ensuref(bool holds, const char *form, ...) { if (!holds) { BANRYE_FORMATTED; quit(_wa, text); } }
    void banrye_ensure(bool holds, const char *code) { ensuref(holds, "ensure(%s) fails", code); }

    char curChar() { return peek(); }
    char readChar() { return peek(), getc(file); }
    char nextChar() { return readChar(); }
    void skipChar() { readChar(); }
    void unreadChar(char letter) { ungetc((unsigned char)letter, file); }
    char readChar(char wanted) {
        if (readChar() != wanted) quitf(_pe, "the character '%c' is missing", wanted);
        return wanted;
    }
    char readSpace() { return readChar(' '); }
    void skipBlanks() { while (isBlanks(peek())) skipChar(); }
    bool eof() { return peek() == EOF; }
    bool seekEof() { return skipBlanks(), eof(); }
    bool eoln() {
        if (peek() == '\r') skipChar();
        return eof() || (peek() == '\n' && readChar());
    }
    bool seekEoln() {
        while (peek() == ' ' || peek() == '\t') skipChar();
        return eoln();
    }
    void readEoln() { if (!eoln()) quit(_pe, "the line goes on"); }
    void readEof() { if (!eof()) quit(_pe, "the text goes on"); }
    void nextLine() { line(); }
    void setTestCase(int number) { banrye_test_case = number; }
    void close() {}

    BANRYE_TEXTS(readToken, readTokens, readTokenTo, token)
    BANRYE_TEXTS(readWord, readWords, readWordTo, token)
    BANRYE_TEXTS(readLine, readLines, readLineTo, line)
    BANRYE_TEXTS(readString, readStrings, readStringTo, line)
    BANRYE_NUMBERS(int, readInt, readInts, integer)
    BANRYE_NUMBERS(int, readInteger, readIntegers, integer)
    BANRYE_NUMBERS(long long, readLong, readLongs, integer)
    BANRYE_NUMBERS(unsigned long long, readUnsignedLong, readUnsignedLongs, integer)
    BANRYE_NUMBERS(double, readReal, readReals, real)
    BANRYE_NUMBERS(double, readDouble, readDoubles, real)

    template <class T>
    T integer(const std::string &text) {
        T value = std::is_signed<T>::value ? T(strtoll(text.c_str(), nullptr, 10)) : T(strtoull(text.c_str(), nullptr, 10));
        if (std::to_string(value) != text) quit(_pe, "an integer is wanted, and not \"" + compress(text) + '"');
        return value;
    }
    template <class T>
    T real(const std::string &text) {
        char *end;
        T value = strtod(text.c_str(), &end);
        if (*end || text.find_first_not_of("0123456789+-.eE") != text.npos) quit(_pe, "a number is wanted, and not \"" + compress(text) + '"');
        return value;
    }

private:
    int peek() {
        if (!file) ::quit(_fail, "a stream is read that was not given");
        return ungetc(getc(file), file);
    }
    std::string token() {
        if (seekEof()) quit(_pe, "the text ends where a token is wanted");
        std::string text;
        while (!eof() && !isBlanks(peek())) text += readChar();
        return text;
    }
    std::string line() {
        std::string text;
        while (!eoln()) text += readChar();
        return text;
    }
    template <class T>
    T within(T value, T lo, T hi, const std::string &name) {
        if (value < lo || hi < value) quit(_wa, trim(name + ' ' + vtos(value)) + " is not from " + vtos(lo) + " to " + vtos(hi));
        return value;
    }
    std::string matching(const std::string &text, const pattern &form, const std::string &name) {
        if (!form.matches(text)) quit(_wa, trim(name + " \"" + compress(text)) + "\" does not match " + form.src());
        return text;
    }
};

static InStream inf, ouf, ans;

NORETURN inline void quit(TResult result, const std::string &message) {
    bool accepts = result == _ok || result == _points || result >= _partially;
    if (banrye_is_checker && accepts && !ouf.seekEof()) quit(_pe, "the output goes on after the answer");
    const char *const labels[] = {"ok", "wrong answer", "wrong output format", "FAIL", "wrong output format", "points"};
    if (result == _dirt || result == _unexpected_eof) result = _pe;
    std::string label = result >= _partially ? format("partially correct (%d)", result - _partially) : labels[result];
    std::string place = banrye_test_case && !accepts ? format(" (test case %d)", banrye_test_case) : "";
    fprintf(stderr, "%s %s%s\n", label.c_str(), trim(message).c_str(), place.c_str());
    tout.close();
    exit(result == _points ? 7 : result >= _partially ? result - _partially : result);
}
NORETURN inline void quitf(TResult result, const char *form, ...) { BANRYE_FORMATTED; quit(result, text); }
inline void quitif(bool fails, TResult result, const char *form, ...) { if (fails) { BANRYE_FORMATTED; quit(result, text); } }
NORETURN inline void quitp(double points, const std::string &message = "") {
    if (!(0 <= points && points <= 1e6)) quit(_fail, "points must be from 0 to 1000000");
    quit(_points, removeDoubleTrailingZeroes(format("%.10f", points)) + ' ' + message);
}
NORETURN inline void quitp(double points, const char *form, ...) { BANRYE_FORMATTED; quitp(points, text); }
NORETURN inline void __testlib_fail(const std::string &message) { quit(_fail, message); }
NORETURN inline void halt(int status) { exit(status); }
template <class T>
NORETURN void expectedButFound(TResult result, T expected, T found, const char *form = "", ...) {
    BANRYE_FORMATTED;
    quit(result, text + (text.empty() ? "" : ": ") + "wanted " + vtos(expected) + ", and got " + vtos(found));
}
inline void ensuref(bool holds, const char *form, ...) { if (!holds) { BANRYE_FORMATTED; quit(_fail, text); } }
inline void banrye_ensure(bool holds, const char *code) { ensuref(holds, "ensure(%s) fails", code); }
#define ensure(...) banrye_ensure(bool(__VA_ARGS__), #__VA_ARGS__)
#define ensure_ext(holds) ensure(holds)

inline void banrye::fail(int, const char *form, ...) { BANRYE_FORMATTED; quit(_fail, text); }
inline void banrye::passed() {}

inline void banrye_open(InStream &stream, const char *path) {
    if (!(stream.file = fopen(path, "rb"))) quitf(_fail, "cannot read %s", path);
}
inline void registerInteraction(int count, char **arguments) {
    if (count < 3) quit(_fail, "an interactor takes INPUT OUTPUT [ANSWER]");
    banrye_open(inf, arguments[1]), tout.open(arguments[2], std::ios::out);
    if (count > 3) banrye_open(ans, arguments[3]);
    ouf.file = stdin, ouf.is_output = true;
}
inline void registerTestlibCmd(int count, char **arguments) {
    if (count < 4) quit(_fail, "a checker takes INPUT OUTPUT ANSWER");
    banrye_open(inf, arguments[1]), banrye_open(ouf, arguments[2]), banrye_open(ans, arguments[3]);
    ouf.is_output = banrye_is_checker = true;
}
inline void setName(const char *, ...) {}
inline void setTestCase(int number) { banrye_test_case = number; }
inline void unsetTestCase() { banrye_test_case = 0; }
inline void disableFinalizeGuard() {}

inline long long stringToLongLong(InStream &stream, const std::string &text) { return stream.integer<long long>(text); }
inline unsigned long long stringToUnsignedLongLong(InStream &stream, const std::string &text) { return stream.integer<unsigned long long>(text); }
inline double stringToDouble(InStream &stream, const std::string &text) { return stream.real<double>(text); }

inline std::string banrye_words(const std::string &text, int) { return text; }
template <class Values>
auto banrye_words(const Values &values, long) -> decltype(values.begin(), std::string()) { return join(values); }
template <class T>
std::string banrye_words(const T &value, ...) { return join(&value, &value + 1); }
template <class... Values>
void println(const Values &...values) { std::cout << join(std::vector<std::string>{banrye_words(values, 0)...}) << std::endl; }
template <class Iterator, class = typename std::iterator_traits<Iterator>::value_type, class = typename std::enable_if<!std::is_convertible<Iterator, std::string>::value>::type>
void println(const Iterator &from, const Iterator &to) { std::cout << join(from, to) << std::endl; }
#endif
