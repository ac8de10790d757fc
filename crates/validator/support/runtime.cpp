// Runs a validator's `main` again and again in one process, each time from the state it was loaded in.
//
// The validator's heap is an arena, and its globals are copied back. A run that crashes, hangs or is
// no longer wanted is left by longjmp, which only ever passes over the validator's own frames.
#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "banrye_call.h"

using banrye::Call;
extern "C" int validator_main(int, char **) asm("main");

namespace {

enum Ending { ACCEPTED, REFUSED, STOPPED, CRASHED, HUNG, OUT_OF_MEMORY };
const size_t ARENA = size_t(1) << 30, PAGE = 4096, WARM = size_t(1) << 20;

struct Run {
    int (*answer)(void *, Call *);
    void *host;
    long long fuel;
    size_t heap;
    int line;
};

// A stretch of the globals, and what it held. Null stands for zeros.
struct Stretch {
    char *start, *saved;
    size_t length;
};

// All that must outlast a reset.
struct Lasting {
    jmp_buf exit;
    Run *run;
    void *base_frame;
    volatile sig_atomic_t in_validator;
    long long fuel_at_tick;
    Stretch *stretches;
    size_t stretch_count, initial_heap;
    char *initial_arena;
    char message[300];
};

Lasting *lasting;
char *arena;
size_t heap;
void *free_blocks[64];
long long fuel = 1LL << 62, operands[4][2];
unsigned comparisons;

[[noreturn]] void leave(Ending ending) {
    if (!lasting || !lasting->run) _exit(70);
    lasting->in_validator = 0;
    _longjmp(lasting->exit, ending + 1);
}

inline void compared(long long a, long long b) {
    long long *slot = operands[comparisons++ % 4];
    slot[0] = a, slot[1] = b;
    if (--fuel < 0) leave(HUNG);
}

void on_signal(int number) {
    if (number != SIGVTALRM) {
        if (lasting->in_validator) leave(CRASHED);
        signal(number, SIG_DFL);
        raise(number);
    }
    // A loop with no comparison in it burns no fuel.
    if (lasting->in_validator && lasting->fuel_at_tick == fuel) leave(HUNG);
    lasting->fuel_at_tick = lasting->in_validator ? fuel : -1;
}

int save_globals(dl_phdr_info *object, size_t, void *) {
    static const char zeros[PAGE] = {};
    for (int i = 0; i < object->dlpi_phnum; i++) {
        char *start = (char *)object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
        char *end = start + object->dlpi_phdr[i].p_memsz;
        if (object->dlpi_phdr[i].p_type != PT_LOAD || (char *)&heap < start || (char *)&heap >= end) continue;
        start -= (size_t)start % PAGE;
        lasting->stretches = (Stretch *)calloc((end - start) / PAGE + 1, sizeof(Stretch));
        for (char *page = start; page < end; page += PAGE) {
            Stretch *next = lasting->stretches + lasting->stretch_count;
            bool is_zero = !memcmp(page, zeros, PAGE);
            if (is_zero && page > start && !next[-1].saved) {
                next[-1].length += PAGE;
            } else {
                *next = {page, is_zero ? nullptr : (char *)memcpy(malloc(PAGE), page, PAGE), PAGE};
                lasting->stretch_count++;
            }
        }
    }
    return 0;
}

void set_up() {
    lasting = (Lasting *)calloc(1, sizeof(Lasting));
    stack_t stack = {};
    stack.ss_sp = malloc(stack.ss_size = 1 << 18);
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART;
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGVTALRM};
    for (int number : signals) sigaction(number, &action, nullptr);
    itimerval tick = {{0, 200000}, {0, 200000}};
    setitimer(ITIMER_VIRTUAL, &tick, nullptr);
    operator delete(operator new(1));
    lasting->initial_heap = heap;
    lasting->initial_arena = (char *)memcpy(malloc(heap), arena, heap);
    dl_iterate_phdr(save_globals, nullptr);
}

void reset() {
    Lasting *kept = lasting;
    char *start = arena;
    size_t used = heap < ARENA ? heap : ARENA;
    if (used > WARM) madvise(start + WARM, used - WARM, MADV_DONTNEED);
    memset(start, 0, used < WARM ? used : WARM);
    memcpy(start, kept->initial_arena, kept->initial_heap);
    for (Stretch *stretch = kept->stretches; stretch < kept->stretches + kept->stretch_count; stretch++) {
        if (stretch->saved) memcpy(stretch->start, stretch->saved, PAGE);
        else if (stretch->length < 16 * PAGE) memset(stretch->start, 0, stretch->length);
        else madvise(stretch->start, stretch->length, MADV_DONTNEED);
    }
}

[[noreturn]] void end_with(int status) { leave(status == 0 || status == 42 ? ACCEPTED : REFUSED); }

[[noreturn]] void wind_up(int status) {
    const char *why = banrye::objection ? banrye::objection(status) : nullptr;
    if (why) banrye::fail(banrye::LATEST, "%s", why);
    end_with(why ? 1 : status);
}

}  // namespace

const char *(*banrye::objection)(int);

void banrye::ask(Call &call) {
    if (!lasting || !lasting->run) _exit(70);
    // The site is the chain of calls that led here, so a helper's callers are told apart.
    void **frame = (void **)__builtin_frame_address(0);
    for (int depth = 0; depth < 8; depth++) {
        call.place = (call.place + ((char *)frame[1] - (char *)&heap)) * 0x9e3779b97f4a7c15;
        void **outer = (void **)frame[0];
        if (outer <= frame || outer >= lasting->base_frame) break;
        frame = outer;
    }
    for (unsigned back = 0; back < 4 && back < comparisons; back++)
        memcpy(call.operands[back], operands[(comparisons - 1 - back) % 4], sizeof operands[0]);
    Run *run = lasting->run;
    if (call.line == LATEST) call.line = run->line;
    run->line = call.line, fuel--;
    if (call.kind != LITERAL) comparisons = 0;
    lasting->in_validator = 0;
    if (run->answer(run->host, &call)) leave(STOPPED);
    lasting->in_validator = 1;
}

void banrye::fail(int line, const char *format, ...) {
    Call call = {FAILURE, line};
    if (lasting && !lasting->message[0]) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(lasting->message, sizeof lasting->message, format, arguments);
        va_end(arguments);
        call.text = lasting->message, call.length = strlen(call.text);
    }
    fuel -= 20;
    ask(call);
}

void banrye::passed() { comparisons = 0; }

void *operator new(size_t size) {
    if (!arena) arena = (char *)mmap(nullptr, ARENA, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED || size > ARENA / 2) leave(OUT_OF_MEMORY);
    size_t order = 64 - __builtin_clzl(size + 15 | 31);
    char *block = (char *)free_blocks[order];
    if (block) {
        free_blocks[order] = *(void **)(block + 8);
    } else {
        block = arena + heap;
        if (heap + (size_t(1) << order) > ARENA) leave(OUT_OF_MEMORY);
        heap += size_t(1) << order;
    }
    if ((fuel -= size / 16) < 0) leave(HUNG);
    *(size_t *)block = order;
    return block + 16;
}

void operator delete(void *pointer) noexcept {
    char *block = (char *)pointer - 16;
    if (block < arena || block >= arena + ARENA) return;
    void *&first = free_blocks[*(size_t *)block % 64];
    *(void **)(block + 8) = first, first = block;
}

void operator delete(void *pointer, size_t) noexcept { operator delete(pointer); }

extern "C" {

int banrye_run(Run *run, int count, char **arguments) {
    if (!lasting) set_up();
    fuel = run->fuel;
    lasting->run = run, lasting->base_frame = __builtin_frame_address(0), lasting->message[0] = 0;
    int ending = _setjmp(lasting->exit);
    if (!ending) {
        lasting->in_validator = 1;
        try {
            wind_up(validator_main(count, arguments));
        } catch (...) {
        }
        leave(CRASHED);
    }
    lasting->run->fuel = fuel, lasting->run->heap = heap, lasting->run = nullptr;
    reset();
    return ending - 1;
}

// Only the validator's own calls come here.
#define LOCAL __attribute__((visibility("hidden")))
LOCAL int __cxa_atexit(void (*)(void *), void *, void *) noexcept { return 0; }
LOCAL void __wrap_exit(int status) { wind_up(status); }
LOCAL void __wrap__Exit(int status) { end_with(status); }

void __sanitizer_cov_trace_cmp1(signed char a, signed char b) { compared(a, b); }
void __sanitizer_cov_trace_cmp2(short a, short b) { compared(a, b); }
void __sanitizer_cov_trace_cmp4(int a, int b) { compared(a, b); }
void __sanitizer_cov_trace_cmp8(long long a, long long b) { compared(a, b); }
void __sanitizer_cov_trace_const_cmp1(signed char a, signed char b) { compared(b, a); }
void __sanitizer_cov_trace_const_cmp2(short a, short b) { compared(b, a); }
void __sanitizer_cov_trace_const_cmp4(int a, int b) { compared(b, a); }
void __sanitizer_cov_trace_const_cmp8(long long a, long long b) { compared(b, a); }
void __sanitizer_cov_trace_cmpf(float, float) { fuel--; }
void __sanitizer_cov_trace_cmpd(double, double) { fuel--; }
void __sanitizer_cov_trace_switch(unsigned long long, void *) { fuel--; }
}
