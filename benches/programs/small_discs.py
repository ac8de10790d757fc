"""Prints a random discs case of up to 4 by 4, for online-judge-tools."""

from random import randint

n, m, turns = randint(2, 4), randint(2, 4), randint(1, 4)
print(n, m, turns)
for _ in range(n):
    print(*(randint(1, 9) for _ in range(m)))
for _ in range(turns):
    print(randint(2, n), randint(0, 1), randint(1, m - 1))
