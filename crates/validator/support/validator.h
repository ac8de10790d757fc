// The interface of Kattis' `validator.h`, on banrye's reads.
#pragma once
#include <cassert>
#include <charconv>

#include "banrye_input.h"

using namespace std;

void run();

inline void die(const string &message, BANRYE_HERE) { banrye::check(false, message.c_str(), here); }
inline void die_line(const string &message, BANRYE_HERE) { die(message, here); }
inline void die_line(const string &message, const string &more, BANRYE_HERE) { die(message + "\n" + more, here); }
inline char _peek1(BANRYE_HERE) { return banrye::ahead(here); }

struct IntType {
    long long value;
    IntType(long long value) : value(value) {}
    operator long long() const { return value; }
    operator int() const { return within(INT_MIN, INT_MAX); }
    operator bool() const { return within(0, 1); }

private:
    long long within(long long lo, long long hi) const {
        banrye::check(lo <= value && value <= hi, "a number does not fit the type that it is kept in", banrye::Line(banrye::LATEST));
        return value;
    }
};

struct ArgType {
    string text;
    operator string() const { return text; }
    operator long long() const {
        char *end;
        long double value = strtold(text.c_str(), &end);
        if (text.empty() || *end) banrye::fail(banrye::LATEST, "the argument `%s` is no number", text.c_str());
        return value;
    }
    operator int() const { return IntType((long long)*this); }
    operator bool() const { return IntType((long long)*this); }
};

// The `name=value` arguments. Each must be asked for just once.
static struct BanryeParameter {
    const char *text;
    bool is_used;
} *banrye_parameters;

inline BanryeParameter *banrye_parameter(const string &name) {
    for (BanryeParameter *known = banrye_parameters; known && known->text; known++)
        if (!strncmp(known->text, (name + '=').c_str(), name.size() + 1)) return known;
    return nullptr;
}
inline ArgType Arg(const string &name, BANRYE_HERE) {
    BanryeParameter *known = banrye_parameter(name);
    if (!known) die("no argument gives " + name, here), exit(43);
    if (known->is_used) die("the argument " + name + " is asked for twice", here);
    known->is_used = true;
    return {known->text + name.size() + 1};
}
inline string Arg(const string &name, const string &otherwise, BANRYE_HERE) {
    return banrye_parameter(name) ? Arg(name, here).text : otherwise;
}
inline ArgType Arg(const string &name, long long otherwise, BANRYE_HERE) { return {Arg(name, to_string(otherwise), here)}; }

template <class Values>
void AssertUnique(const Values &values, BANRYE_HERE) {
    set<typename Values::value_type> seen;
    for (const auto &value : values) banrye::check(seen.insert(value).second, "the values are not unique", here);
}

namespace IO {

// No byte from 127 on is legal, anywhere.
#define BANRYE_ASCII "[^\x7f\x80-\xff]"

inline void Char(char wanted, BANRYE_HERE) { banrye::simple(wanted == char(-1) ? banrye::END : banrye::LITERAL, here, wanted); }
inline char Char(BANRYE_HERE) {
    long long next = banrye::simple(banrye::CHARACTER, here);
    return banrye::check(0 <= next && next < 127, "expected an ASCII character", here), next;
}
inline void Endl(BANRYE_HERE) { Char('\n', here); }
inline void Space(BANRYE_HERE) { Char(' ', here); }
inline void Eof(BANRYE_HERE) { Char(char(-1), here); }
// A template gives way to the Word that a validator for the older header has written for itself.
template <int = 0>
string Word(BANRYE_HERE) { return banrye::text(banrye::TOKEN, BANRYE_ASCII "+", "", here); }
inline string Line(BANRYE_HERE) { return banrye::text(banrye::LINE, BANRYE_ASCII "*", "", here); }
inline IntType Int(long long lo, long long hi, BANRYE_HERE) {
    // The real header gives up a little short of 64 bits.
    const long long most = 9223372036854775609;
    return banrye::integer(lo < -most ? -most : lo, hi > most ? most : hi, "", here);
}

// A template, so that any integer but a bool is a count of decimals.
template <class Count>
double Float(double lo, double hi, Count decimals, bool strict = true, BANRYE_HERE) {
    if (decimals < 0) die("a count of decimals is negative", here);
    return banrye::real(lo, hi, strict ? banrye::TRIMMED : banrye::NO_PLUS, 0, decimals, "", here).real;
}
// That of the older header, which counts no decimals.
inline double Float(double lo, double hi, bool strict = true, BANRYE_HERE) {
    return banrye::real(lo, hi, strict ? banrye::UNPADDED : banrye::LOOSE, 0, banrye::ANY_DECIMALS, "", here).real;
}

template <class T>
vector<T> SpacedInts(long long count, T lo, T hi, BANRYE_HERE) {
    vector<T> values = banrye::several(count, ' ', here, [&] { return (T)Int(lo, hi, here).value; });
    return Endl(here), values;
}
inline vector<double> SpacedFloats(long long count, double lo, double hi, BANRYE_HERE) {
    vector<double> values = banrye::several(count, ' ', here, [&] { return Float(lo, hi, true, here); });
    return Endl(here), values;
}
inline vector<double> SpacedFloats(long long count, double lo, double hi, int decimals, bool strict = true, BANRYE_HERE) {
    vector<double> values = banrye::several(count, ' ', here, [&] { return Float(lo, hi, decimals, strict, here); });
    return Endl(here), values;
}

}  // namespace IO
using namespace IO;

int main(int count, char **arguments) {
    banrye::objection = banrye::unless_42;
    BanryeParameter *last = banrye_parameters = new BanryeParameter[count]();
    for (int at = 1; at < count; at++)
        if (strchr(arguments[at], '=') && strncmp(arguments[at], "seed=", 5)) last++->text = arguments[at];
    run();
    for (BanryeParameter *known = banrye_parameters; known < last; known++)
        if (!known->is_used) banrye::fail(banrye::LATEST, "the validator never asks for its argument %s", known->text);
    Eof(banrye::Line(banrye::LATEST));
    return 42;
}
