n = int(input())
a = list(map(int, input().split()))
runs = [1] * n
for i in range(1, n):
    if a[i] > a[i - 1]:
        runs[i] = runs[i - 1] + 1
print(max(runs))
