input()
last = run = best = 0
for height in map(int, input().split()):
    best = max(best, run)
    run = run + 1 if height > last else 1
    last = height
print(best)
