// What a validator asks of banrye. `validator/src/library.rs` declares the same.
#pragma once

namespace banrye {

enum Kind { INTEGER, REAL, TOKEN, LINE, CHARACTER, UNREAD, LITERAL, AT_END, AT, BLANKS, END, FAILURE, MATCH };

struct Call {
    Kind kind;
    int line;
    // An integer's range, a real's least and most decimals, a character, or where a pattern ends.
    long long lo, hi;
    double real_lo, real_hi;
    // A message, or a pattern and any text to match; afterwards the text that was read.
    const char *text;
    unsigned long length;
    const char *name;
    unsigned long long place;
    // Those of the latest comparisons, latest first.
    long long operands[4][2];
    long long number;
    double real;
};

// Does not return if the run is over.
void ask(Call &call);
void fail(int line, const char *format, ...);
// Forgets the comparisons so far, which were about something else.
void passed();

// As a default argument, the line of the call.
struct Line {
    int number;
    explicit Line(int number = __builtin_LINE()) : number(number) {}
};

}  // namespace banrye
