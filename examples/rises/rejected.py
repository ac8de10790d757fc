n = int(input())
a = list(map(int, input().split()))
best = run = 1
for i in range(1, n):
    if a[i] > a[i - 1]:
        run += 1
    else:
        run = 0
    best = max(best, run)
print(best)
