"""One day off: Kadane's algorithm, leaving out the worst day so far. It has a bug."""


def main() -> None:
    input()
    best = total = worst = 0
    for profit in map(int, input().split()):
        total += profit
        worst = min(worst, profit)
        if total - worst <= 0:
            total = worst = 0
        best = max(best, total - worst)
    print(best)


if __name__ == "__main__":
    main()
