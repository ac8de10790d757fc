// testlib's random numbers. They come in the same order as its own, so both headers give one verdict.
#pragma once
#include "banrye_input.h"

// The generator is that of java.util.Random.
class random_t {
    static const unsigned long long FACTOR = 0x5DEECE66D;
    // Only the low 48 bits count.
    unsigned long long state = 3905348978240129619;

    long long bits(int count) { return (state = state * FACTOR + 11) << 16 >> (64 - count); }
    long long any_of(int) { return bits(31); }
    long long any_of(long long) {
        long long high = bits(31);
        return high << 32 ^ bits(32);
    }
    template <class T>
    T unbiased(T count) {
        if (count <= 0) return banrye::fail(banrye::LATEST, "rnd is asked for a number of an empty range"), 0;
        for (T fair = std::numeric_limits<T>::max() / count * count;;) {
            T drawn = any_of(count);
            if (drawn < fair) return drawn % count;
        }
    }

public:
    void setSeed(long long seed) { state = seed ^ FACTOR; }

    double next() {
        long long high = bits(26);
        return ldexp(high << 27 | bits(27), -53);
    }
    double next(double limit) { return limit * next(); }
    double next(double lo, double hi) { return lo + next(hi - lo); }
    template <class T>
    auto next(T count) -> decltype(count % count) {
        if (sizeof count > sizeof(int)) return unbiased<long long>(count);
        return count > 0 && !(count & (count - 1)) ? count * bits(31) >> 31 : unbiased<int>(count);
    }
    template <class Low, class High>
    auto next(Low lo, High hi) -> decltype(lo % hi) { return lo + unbiased<long long>(1ULL + hi - lo); }

    template <class Iterator>
    auto any(Iterator from, Iterator to) { return *std::next(from, next(int(std::distance(from, to)))); }
    template <class Values>
    auto any(const Values &values) { return any(values.begin(), values.end()); }

    template <class Count, class T = Count>
    std::vector<T> perm(Count count, T first = 0) {
        std::vector<T> values;
        for (Count done = 0; done < count; done++) {
            values.push_back(first++);
            if (done) std::swap(values.back(), values[next(done + 1)]);
        }
        return values;
    }
};

static random_t rnd;

template <class Iterator>
void shuffle(Iterator from, Iterator to) {
    for (int count = 2; count <= to - from; count++) std::iter_swap(from + (count - 1), from + rnd.next(count));
}
