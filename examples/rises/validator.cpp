// Given N distinct heights, how long is the longest stretch in which they rise?
#include "testlib.h"

int main(int argc, char *argv[]) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, 100000, "N");
    inf.readEoln();
    std::vector<int> heights = inf.readInts(n, 1, 1000000000, "height");
    inf.readEoln();
    inf.readEof();
    ensuref((int)std::set<int>(heights.begin(), heights.end()).size() == n, "the heights are not distinct");
}
