"""Discs (17822), with deques. It has a bug."""

from collections import deque

n, m, turns = map(int, input().split())
discs = [deque(map(int, input().split())) for _ in range(n)]
for _ in range(turns):
    x, d, k = map(int, input().split())
    for disc in discs[x - 1 :: x]:
        disc.rotate(-k if d else k)

    left = [(i, j) for i in range(n) for j in range(m) if discs[i][j]]
    matched = set()
    for i, j in left:
        for y, z in ((i + 1, j), (i, (j + 1) % m)):
            if y < n and discs[y][z] == discs[i][j]:
                matched |= {(i, j), (y, z)}
    for i, j in matched:
        discs[i][j] = 0

    if not matched:
        mean = sum(map(sum, discs)) / len(left)
        for i, j in left:
            discs[i][j] += (discs[i][j] < mean) - (discs[i][j] > mean)

print(sum(map(sum, discs)))
