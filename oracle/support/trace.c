/* What a traced C or C++ program counts into. `src/languages/assembly.rs` writes the calls, and
 * `src/feedback.rs` reads the report. The parent reports, so that a crash loses nothing. */
#include <sys/mman.h>
#include <sys/time.h>

enum { FEEDBACK = 197, PAGE = 4096 };

struct comparison {
    int64_t site, outcomes, nearest[2], highest[2];
};

struct __attribute__((aligned(PAGE))) trace {
    int64_t counts[BANRYE_BLOCKS];
    struct comparison comparisons[BANRYE_COMPARISONS + 1];
};

#ifdef __cplusplus
extern "C" {
#endif

struct trace banrye_trace;

static uint64_t distance(int64_t a, int64_t b) { return a < b ? (uint64_t)b - a : (uint64_t)a - b; }

static uint64_t height(int64_t a, int64_t b) {
    if (!a || !b) return distance(a, b);
    return distance(a, 0) < distance(b, 0) ? distance(a, 0) : distance(b, 0);
}

void banrye_compare8(int64_t a, int64_t b, int site) {
    struct comparison *own = banrye_trace.comparisons + site;
    int is_first = !(own->outcomes & 5);
    own->outcomes |= a < b ? 1 : a == b ? 2 : 4;
    if (a == b) return;
    if (is_first || distance(a, b) < distance(own->nearest[0], own->nearest[1]))
        own->nearest[0] = a, own->nearest[1] = b;
    if (is_first || height(a, b) > height(own->highest[0], own->highest[1]))
        own->highest[0] = a, own->highest[1] = b;
}

void banrye_compare1(int8_t a, int8_t b, int site) { banrye_compare8(a, b, site); }
void banrye_compare2(int16_t a, int16_t b, int site) { banrye_compare8(a, b, site); }
void banrye_compare4(int32_t a, int32_t b, int site) { banrye_compare8(a, b, site); }

void banrye_compared(double a, double b, int site) {
    if (a > -9e18 && a < 9e18 && b > -9e18 && b < 9e18) banrye_compare8((int64_t)a, (int64_t)b, site);
}

void banrye_comparef(float a, float b, int site) { banrye_compared(a, b, site); }
void banrye_ignore(void) {}

#ifdef __cplusplus
}
#endif

static void share_trace(void) {
    syscall(SYS_mmap, &banrye_trace, sizeof banrye_trace, PROT_READ | PROT_WRITE,
            MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1L, 0L);
}

static void limit_time(void) {
    struct itimerval second = {{0, 0}, {1, 0}};
    syscall(SYS_setitimer, ITIMER_PROF, &second, NULL);
}

static void report_trace(int status) {
    static int64_t words[3 + 2 * BANRYE_BLOCKS + 6 * BANRYE_COMPARISONS];
    int64_t *next = words + 3;
    words[0] = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
    words[1] = words[2] = 0;
    for (int block = 0; block < BANRYE_BLOCKS; block++)
        if (banrye_trace.counts[block]) *next++ = block, *next++ = banrye_trace.counts[block], words[1]++;
    for (int site = 0; site < BANRYE_COMPARISONS; site++) {
        if (!banrye_trace.comparisons[site].outcomes) continue;
        memcpy(next, banrye_trace.comparisons + site, sizeof(struct comparison));
        *next = site, next += 6, words[2]++;
    }
    syscall(SYS_pwrite64, FEEDBACK, words, (next - words) * sizeof *words, 0L);
    memset(&banrye_trace, 0, sizeof banrye_trace);
}
