// testlib's helpers for text and for comparing reals.
#pragma once
#include "banrye_input.h"

template <class... Arguments>
std::string format(const char *form, Arguments... arguments) {
    std::string text(snprintf(nullptr, 0, form, arguments...), 0);
    snprintf(&text[0], text.size() + 1, form, arguments...);
    return banrye::passed(), text;
}
template <class... Arguments>
std::string format(const std::string &form, Arguments... arguments) { return ::format(form.c_str(), arguments...); }

// A character counts as a number, and of anything else only the first word is kept.
template <class T>
typename std::enable_if<std::is_integral<T>::value, std::string>::type vtos(const T &value) {
    std::string text = std::to_string(+value);
    return banrye::passed(), text;
}
template <class T>
typename std::enable_if<!std::is_integral<T>::value, std::string>::type vtos(const T &value) {
    std::stringstream stream;
    std::string word;
    return stream << value, stream >> word, word;
}
template <class T>
std::string toString(const T &value) { return vtos(value); }

template <class T>
std::string toHumanReadableString(const T &value) {
    std::string text = vtos(value), factor = text.substr(0, text.find_last_not_of('0') + 1);
    int zeros = text.size() - factor.size();
    if (zeros >= 7) text = (factor == "1" ? "" : factor == "-1" ? "-" : factor + "*") + ::format("10^%d", zeros);
    return banrye::passed(), text;
}

template <class Iterator, class Separator>
std::string join(Iterator from, Iterator to, Separator separator) {
    std::ostringstream text;
    if (from != to) text << *from++;
    while (from != to) text << separator << *from++;
    return banrye::passed(), text.str();
}
template <class Values, class Separator>
auto join(const Values &values, Separator separator) -> decltype(values.begin(), std::string()) {
    return join(values.begin(), values.end(), separator);
}
template <class Iterator>
auto join(Iterator from, Iterator to) -> decltype(*from, std::string()) { return join(from, to, ' '); }
template <class Values>
std::string join(const Values &values) { return join(values, ' '); }

inline bool isBlanks(int character) { return character == ' ' || character == '\t' || character == '\r' || character == '\n'; }
inline bool isEoln(int character) { return character == '\r' || character == '\n'; }
inline bool isEof(int character) { return character == 255; }
inline std::string compress(std::string text) {
    for (char &character : text) character = character ? character : '~';
    return text.size() > 64 ? text.replace(30, text.size() - 61, "...") : text;
}
inline std::string englishEnding(int number) {
    return number % 100 / 10 == 1 ? "th" : number % 10 == 1 ? "st" : number % 10 == 2 ? "nd" : number % 10 == 3 ? "rd" : "th";
}
inline std::string trim(const std::string &text) {
    size_t first = text.find_first_not_of(" \t\r\n");
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}
inline std::string upperCase(std::string text) { return std::transform(text.begin(), text.end(), text.begin(), ::toupper), text; }
inline std::string lowerCase(std::string text) { return std::transform(text.begin(), text.end(), text.begin(), ::tolower), text; }
inline std::string removeDoubleTrailingZeroes(std::string text) {
    if (text.find('.') == text.npos) return text;
    text.erase(text.find_last_not_of('0') + 1);
    return text.back() == '.' ? text + '0' : text;
}

template <class Separators>
std::vector<std::string> split(const std::string &text, const Separators &separators) {
    std::vector<std::string> parts;
    size_t start = 0;
    for (size_t end; (end = text.find_first_of(separators, start)) != text.npos; start = end + 1) parts.push_back(text.substr(start, end - start));
    return parts.push_back(text.substr(start)), parts;
}
template <class Separators>
std::vector<std::string> tokenize(const std::string &text, const Separators &separators) {
    auto parts = split(text, separators);
    return parts.erase(std::remove(parts.begin(), parts.end(), ""), parts.end()), parts;
}

// Beyond this, testlib takes a number for infinite.
inline bool banrye_is_huge(double value) { return fabs(value) > 1e300; }

// Whether they agree to an absolute or a relative error.
inline bool doubleCompare(double expected, double found, double error) {
    if (std::isnan(expected) || std::isnan(found)) return std::isnan(expected) && std::isnan(found);
    if (banrye_is_huge(expected) || banrye_is_huge(found)) return banrye_is_huge(expected) == banrye_is_huge(found) && (expected > 0) == (found > 0);
    double slack = error + 1e-15, shrunk = expected * (1 - slack), grown = expected * (1 + slack);
    return fabs(found - expected) <= slack || (fmin(shrunk, grown) <= found && found <= fmax(shrunk, grown));
}
// The smaller of those two errors.
inline double doubleDelta(double expected, double found) { return fabs(found - expected) / fmax(1, fabs(expected)); }
