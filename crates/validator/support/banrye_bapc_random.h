// BAPCtools' random helpers, which validators that can also generate name in their `gen` branches.
#pragma once
#include <algorithm>
#include <random>
#include <utility>

#define BANRYE_HAS_RANDOM

namespace Random {

inline unsigned long long bits64(std::mt19937_64 &rng) { return rng(); }
inline long double real64(std::mt19937_64 &rng) { return std::generate_canonical<long double, 64>(rng); }
inline bool bit(std::mt19937_64 &rng) { return __builtin_parityll(rng()); }

template <class Iterator>
void shuffle(Iterator from, Iterator to, std::mt19937_64 &rng) { std::shuffle(from, to, rng); }
template <class T>
void shuffle(std::pair<T, T> &both, std::mt19937_64 &rng) {
    if (bit(rng)) std::swap(both.first, both.second);
}
template <class Iterator>
auto &select(Iterator from, Iterator to, std::mt19937_64 &rng) { return from[rng() % (to - from)]; }
template <class Pair>
auto &select(Pair &&both, std::mt19937_64 &rng) { return bit(rng) ? both.first : both.second; }

}  // namespace Random
