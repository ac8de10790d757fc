// The first word of an input picks what is tried, so that one build serves them all.
#include "validation.h"

void rising(Validator &v) {
    v.read_integer("x", 0, 9), v.space();
    v.read_integer("x", 0, 9, StrictlyIncreasing);
}

int main(int argc, char **argv) {
    InputValidator v(argc, argv);
    if (v.gen) {
        auto values = v.gen_integers("a", v.gen_integer("n", 1, 5), 0, 9, Unique);
        Random::shuffle(values.begin(), values.end(), v.rng);
    }
    v.check(v.get_param("mode", "plain") == "plain" && v.case_sensitive, "the defaults differ");
    std::string what = v.read_string("what", 1, 9);
    v.space();
    if (what == "float") v.read_float("f", -100, 100);
    if (what == "tenth") v.read_float("f", 0.1, 1);
    if (what == "long") v.read_integer("n", -9e18, 9e18);
    if (what == "word") v.read_string("s", 1, 9);
    if (what == "rising") rising(v);
    if (what == "flat") return v.read_integers("a", 2, 0, 9, Increasing | Decreasing), 0;
    v.newline();
    if (what == "exit") exit(0);
}
