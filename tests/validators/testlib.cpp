// The first word of an input picks what is tried, so that one build serves them all.
#include "testlib.h"
using namespace std;

void helpers() {
    vector<int> values = {3, 1, 2};
    ensure(join(values) == "3 1 2" && join(values, ", ") == "3, 1, 2" && join(values.begin() + 1, values.end()) == "1 2");
    ensure(split("", ',').size() == 1 && split("a,;b", ",;").size() == 3 && tokenize(" a  b ", ' ').size() == 2);
    ensure(vtos('A') == "65" && toString(-2.5) == "-2.5" && toString(string("a b")) == "a");
    ensure(toHumanReadableString(1000000) == "1000000" && toHumanReadableString(-10000000) == "-10^7");
    ensure(toHumanReadableString(2500000000LL) == "25*10^8" && toHumanReadableString(0) == "0");
    ensure(compress(string(64, 'a') + "b") == string(30, 'a') + "..." + string(30, 'a') + "b");
    ensure(removeDoubleTrailingZeroes("10.00") == "10.0" && removeDoubleTrailingZeroes("100") == "100");
    ensure(doubleCompare(1e6, 1e6 + 0.5, 1e-6) && doubleCompare(0, 1e-6, 1e-6) && !doubleCompare(1, 1.1, 1e-6));
    ensure(doubleCompare(1e301, INFINITY, 0) && !doubleCompare(1e301, -1e301, 1) && !doubleCompare(1, NAN, 1));
    ensure(doubleDelta(4, 5) == 0.25 && doubleDelta(0.5, 1) == 0.5 && isEof(EOFC) && isBlanks('\t'));
    ensure(validator.testset() == "tests" && validator.group() == "" && getTestset() == "");
    ensure(opt<int>("n", 5) == 5 && !has_opt("m") && !opt<bool>("flag") && opt("name", "x") == "x");
    addFeature("seen"), feature("seen"), println("seen", 1);

    // These are the numbers that testlib itself draws.
    ensure(format("%d", rnd.next(1000)) == "543" && rnd.next(8) == 6 && rnd.next(-5, 500) == 67);
    ensure(rnd.next(1000000000000LL) == 116602436425 && int(rnd.next() * 1e6) == 930052 && rnd.any(values) == 2);
    values = rnd.perm(8, 1);
    shuffle(values.begin(), values.end());
    ensure(join(values, "") == "62751483");
    rnd.setSeed(7);
    ensure(rnd.next(size_t(100)) == 84);
}

int main(int argc, char **argv) {
    registerValidation(argc, argv);
    prepareOpts(argc, argv);
    string what = inf.readToken();
    inf.readSpace();
    if (what == "helpers") helpers();
    if (what == "long") stringToLongLong(inf, inf.readToken());
    if (what == "unsigned") stringToUnsignedLongLong(inf, inf.readToken());
    if (what == "double") stringToDouble(inf, inf.readToken());
    if (what == "strict") stringToStrictDouble(inf, inf.readToken(), 0, 2);
    if (what == "readLong") inf.readLong();
    if (what == "readDouble") inf.readDouble(-100, 100);
    if (what == "readStrict") inf.readStrictDouble(-100, 100, 1, 2);
    if (what == "lax") inf.strict = false, inf.readInt(), inf.readInts(2);
    if (what == "feature") feature("unknown");
    if (what == "expected") expectedButFound(_wa, 1, 2, "row %d", 3);
    inf.readEoln();
    if (what == "return") return 0;
    if (what == "exit") exit(0);
    inf.readEof();
    if (what == "ok") quitf(_ok, "fine");
}
