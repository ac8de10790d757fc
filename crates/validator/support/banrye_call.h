// What a validator asks of banrye. `crates/validator/src/library.rs` declares the same.
#pragma once

namespace banrye {

enum Kind { INTEGER, REAL, TOKEN, LINE, CHARACTER, UNREAD, LITERAL, AT_END, AT, BLANKS, END, FAILURE, MATCH, GAP };
// How a real may be written. `crates/validator/src/real.rs` has the rules.
enum Spelling { LOOSE, NO_PLUS, UNPADDED, PLAIN, TRIMMED, SCIENTIFIC };
const int ANY_DECIMALS = -1;
// As a line, that of the latest call.
const int LATEST = 0;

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
    Spelling spelling;
};

// Does not return if the run is over.
void ask(Call &call);
void fail(int line, const char *format, ...);
// Forgets the comparisons so far, which were about something else.
void passed();
// Why a validator that ends with this status has not accepted its input after all, or null.
extern const char *(*objection)(int status);

// As a default argument, the line of the call.
struct Line {
    int number;
    explicit Line(int number = __builtin_LINE()) : number(number) {}
};

}  // namespace banrye
