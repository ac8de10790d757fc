// The reads that the three validator interfaces are built on.
#pragma once
#include <algorithm>
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "banrye_call.h"

#define BANRYE_HERE banrye::Line here = banrye::Line()

namespace banrye {

inline long long simple(Kind kind, Line here, long long character = 0) {
    Call call = {kind, here.number, character};
    ask(call);
    return call.number;
}

inline long long integer(long long lo, long long hi, const char *name, Line here) {
    Call call = {INTEGER, here.number, lo, hi, 0, 0, nullptr, 0, name};
    ask(call);
    return call.number;
}

// Afterwards the call holds the number and its text.
inline Call real(double lo, double hi, Spelling spelling, int least, int most, const char *name, Line here) {
    Call call = {REAL, here.number, least, most, lo, hi, nullptr, 0, name};
    call.spelling = spelling;
    ask(call);
    return call;
}

inline std::string text(Kind kind, const std::string &pattern, const char *name, Line here) {
    Call call = {kind, here.number, 0, 0, 0, 0, pattern.data(), pattern.size(), name};
    ask(call);
    std::string read(call.text, call.length);
    passed();
    return read;
}

// The next character, which stays unread.
inline char ahead(Line here) {
    char next = simple(CHARACTER, here);
    return simple(UNREAD, here), next;
}

inline bool matches(const std::string &pattern, const std::string &text, Line here) {
    std::string both = pattern + text;
    Call call = {MATCH, here.number, (long long)pattern.size(), 0, 0, 0, both.data(), both.size()};
    ask(call);
    return call.number;
}

inline void check(bool holds, const char *message, Line here) { holds ? passed() : fail(here.number, "%s", message); }

// For the judges that take only status 42 as a yes.
inline const char *unless_42(int status) { return status ? nullptr : "the validator exits with status 0, and only 42 accepts"; }

// A pattern that matches just these characters, one after the other or as a set.
inline std::string escaped(const std::string &characters) {
    std::string pattern;
    for (char character : characters) (pattern += '\\') += character;
    return pattern;
}

template <class Read>
auto several(long long count, char separator, Line here, Read read) -> std::vector<decltype(read())> {
    std::vector<decltype(read())> values;
    if (count < 0) fail(here.number, "a count is negative");
    for (long long done = 0; done < count; done++) {
        if (done) simple(LITERAL, here, separator);
        values.push_back(read());
    }
    passed();
    return values;
}

}  // namespace banrye
