"""The longest rising stretch lies between two falls."""

n = int(input())
a = list(map(int, input().split()))
falls = [0, *(i for i in range(1, n) if a[i] < a[i - 1]), n]
print(max(end - start for start, end in zip(falls, falls[1:])))
