/* Takes the number of an edit from descriptor 196. It compiles as C++ too. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

long banrye_edit;

/* After the resident process has forked, and before the program's own initialisers. */
__attribute__((constructor(102))) static void select_edit(void) {
    char digits[11] = {0};
    syscall(SYS_pread64, 196, digits, 10L, 0L);
    banrye_edit = atol(digits);
}
