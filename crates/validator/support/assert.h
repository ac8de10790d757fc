// A failed `assert` is a failed check like any other, and the run may go on after it.
#include "banrye_call.h"
#undef assert
#define assert(...) ((__VA_ARGS__) ? (void)0 : banrye::fail(__LINE__, "assert(%s) fails", #__VA_ARGS__))
