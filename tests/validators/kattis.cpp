// The first word of an input picks what is tried, so that one build serves them all.
#include "validator.h"

void run() {
    string what = Word();
    Space();
    if (what == "float") Float(-100, 100, 2);
    if (what == "lax") Float(-100, 100, 2, false);
    if (what == "long") Int(LLONG_MIN, LLONG_MAX);
    if (what == "int") assert(int(Int(0, 1LL << 40)) || true);
    if (what == "word") Word();
    if (what == "char") Char();
    if (what == "peek") while (_peek1() != '\n') Char('x');
    if (what == "arg") Int(1, Arg("most", 9));
    if (what == "row") return void(SpacedFloats(2, 0, 100, 1));
    if (what == "line") return void(Line());
    if (what == "older") Float(-100, 100);
    if (what == "olderLax") Float(-100, 100, false);
    Endl();
    if (what == "exit") exit(0);
}
