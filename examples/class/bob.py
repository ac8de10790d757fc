n = int(input())
a = list(map(int, input().split()))
best = start = 0
for end in range(1, n):
    if a[end] < a[end - 1]:
        start = end
    best = max(best, end - start + 1)
print(best)
