n = int(input())
a = list(map(int, input().split()))
best = run = 1
for i in range(1, n - 1):
    run = run + 1 if a[i - 1] < a[i] else 1
    best = max(best, run)
print(best)
