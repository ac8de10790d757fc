"""One day off: try every stretch, without its worst day if that is a loss."""


def main() -> None:
    n = int(input())
    profits = list(map(int, input().split()))
    stretches = (profits[start:end] for start in range(n) for end in range(start + 1, n + 1))
    print(max(sum(days) - min(0, *days) for days in stretches))


if __name__ == "__main__":
    main()
