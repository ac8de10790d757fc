/* Takes the number of an edit from the ten digits that follow the input. It compiles as C++ too. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

long banrye_edit;

/* After the resident process has forked, and before the program's own initialisers. */
__attribute__((constructor(102))) static void select_edit(void) {
    char digits[11] = {0};
    long end = syscall(SYS_lseek, 0, -10L, SEEK_END);
    syscall(SYS_read, 0, digits, 10L);
    syscall(SYS_ftruncate, 0, end);
    syscall(SYS_lseek, 0, 0L, SEEK_SET);
    banrye_edit = atol(digits);
}
