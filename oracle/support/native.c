/* Linked into every C, C++ and Rust program. It compiles as C and as C++.
 *
 * System calls go through syscall(), because solutions name their own globals read, write,
 * open and close. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUESTS = 198, REPLIES = 199 };

static void reply(int32_t status, int32_t kilobytes) {
    int32_t message[2] = {status, kilobytes};
    syscall(SYS_write, REPLIES, message, sizeof message);
}

#ifdef BANRYE_BLOCKS
#include "banrye-trace.c"
#else
#define share_trace()
#define limit_time()
#define report_trace(status)
#endif

/* Runs before the program's own initialisers, and returns into them once in each child. */
__attribute__((constructor(101))) static void serve(void) {
    char request;
    if (!getenv("BANRYE_RESIDENT")) return;
    share_trace();
    reply(0, 0);
    while (syscall(SYS_read, REQUESTS, &request, 1) == 1) {
        int status = 0;
        struct rusage usage;
        pid_t child = fork();
        if (child == 0) {
            syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
            limit_time();
            return;
        }
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) < 0) break;
        report_trace(status);
        /* The harness kills what a case has left running when this process ends. */
        if (WIFEXITED(status) && syscall(SYS_wait4, -1, NULL, WNOHANG, NULL) >= 0)
            _exit(WEXITSTATUS(status));
        reply(WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status), usage.ru_maxrss);
    }
    _exit(1);
}

static void report(const char *path) {
    char line[300];
    syscall(SYS_write, 2, line, snprintf(line, sizeof line, "\1redirected %.255s\n", path));
}

/* Each line of the variable is a path that opens as it is named, and a slash. */
static int is_allowed(const char *path) {
    for (const char *line = getenv("BANRYE_ALLOWED"); line && *line; line = strchr(line, '\n') + 1) {
        size_t length = strcspn(line, "\n") - 1;
        if (strncmp(path, line, length) == 0 && (path[length] == '/' || !path[length])) return 1;
    }
    return 0;
}

/* A file of the author's: not the system's, and not one the program made in its folder. */
static int is_local(const char *path) {
    static const char *const system_folders[] = {"/dev/", "/proc/", "/sys/", "/etc/", "/usr/"};
    if (!path || getenv("BANRYE_PLAIN_FILES") || is_allowed(path)) return 0;
    for (size_t i = 0; i < sizeof system_folders / sizeof *system_folders; i++)
        if (strncmp(path, system_folders[i], strlen(system_folders[i])) == 0) return 0;
    return path[0] == '/' || syscall(SYS_faccessat, AT_FDCWD, path, F_OK) != 0;
}

static const char *input_for(const char *path) {
    if (!is_local(path)) return path;
    report(path);
    return "/dev/stdin";
}

#ifdef __cplusplus
extern "C" {
#endif

FILE *__real_fopen(const char *path, const char *mode);
FILE *__real_freopen(const char *path, const char *mode, FILE *stream);

FILE *__wrap_fopen(const char *path, const char *mode) {
    return __real_fopen(mode[0] == 'r' ? input_for(path) : path, mode);
}

FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream) {
    if ((stream != stdin && stream != stdout) || !is_local(path))
        return __real_freopen(path, mode, stream);
    report(path);
    /* Opened anew, it leaves the position that tells whether standard input itself was read. */
    return stream == stdin ? __real_freopen("/dev/stdin", "r", stdin) : stream;
}

FILE *__wrap_fopen64(const char *path, const char *mode) { return __wrap_fopen(path, mode); }

FILE *__wrap_freopen64(const char *path, const char *mode, FILE *stream) {
    return __wrap_freopen(path, mode, stream);
}

/* Rust opens files with this. */
int __wrap_open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = (flags & O_CREAT) ? va_arg(rest, int) : 0;
    va_end(rest);
    if ((flags & O_ACCMODE) == O_RDONLY) path = input_for(path);
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

#ifdef __cplusplus
}
#endif
