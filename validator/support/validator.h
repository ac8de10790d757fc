// The interface of Kattis' `validator.h`, on banrye's reads.
#pragma once
#include <cassert>

#include "banrye_input.h"

using namespace std;

void run();

inline void die(const string &message, BANRYE_HERE) { banrye::check(false, message.c_str(), here); }
inline void die_line(const string &message, BANRYE_HERE) { die(message, here); }

struct IntType {
    long long value;
    IntType(long long value) : value(value) {}
    operator long long() const { return value; }
    operator int() const { return value; }
    operator bool() const { return value; }
};

struct ArgType {
    string text;
    operator string() const { return text; }
    operator long long() const { return text.find_first_of(".eE") == text.npos ? stoll(text) : (long long)stold(text); }
    operator int() const { return (long long)*this; }
    operator bool() const { return (long long)*this; }
};

static map<string, string> banrye_parameters;

inline string Arg(const string &name, const string &otherwise) {
    return banrye_parameters.count(name) ? banrye_parameters[name] : otherwise;
}
inline ArgType Arg(const string &name, long long otherwise) { return {Arg(name, to_string(otherwise))}; }
inline ArgType Arg(const string &name, BANRYE_HERE) {
    if (!banrye_parameters.count(name)) die("no argument gives " + name, here), exit(43);
    return {banrye_parameters[name]};
}

template <class Values>
void AssertUnique(const Values &values, BANRYE_HERE) {
    set<typename Values::value_type> seen;
    for (const auto &value : values) banrye::check(seen.insert(value).second, "the values are not unique", here);
}

namespace IO {

inline void Char(char wanted, BANRYE_HERE) { banrye::simple(wanted == char(-1) ? banrye::END : banrye::LITERAL, here, wanted); }
inline char Char(BANRYE_HERE) { return banrye::simple(banrye::CHARACTER, here); }
inline void Endl(BANRYE_HERE) { Char('\n', here); }
inline void Space(BANRYE_HERE) { Char(' ', here); }
inline void Eof(BANRYE_HERE) { Char(char(-1), here); }
inline string Line(BANRYE_HERE) { return banrye::text(banrye::LINE, "[^]*", "", here); }
inline IntType Int(long long lo, long long hi, BANRYE_HERE) { return banrye::integer(lo, hi, "", here); }
inline double Float(double lo, double hi, bool = true, BANRYE_HERE) { return banrye::real(lo, hi, 0, 1000, "", here); }

template <class T>
vector<T> SpacedInts(long long count, T lo, T hi, BANRYE_HERE) {
    vector<T> values = banrye::several(count, ' ', here, [&] { return (T)banrye::integer(lo, hi, "", here); });
    return Endl(here), values;
}
inline vector<double> SpacedFloats(long long count, double lo, double hi, BANRYE_HERE) {
    vector<double> values = banrye::several(count, ' ', here, [&] { return Float(lo, hi, true, here); });
    return Endl(here), values;
}

}  // namespace IO
using namespace IO;

int main(int count, char **arguments) {
    for (int at = 1; at < count; at++)
        if (char *sign = strchr(arguments[at], '=')) banrye_parameters[string(arguments[at], sign)] = sign + 1;
    run();
    Eof();
}
