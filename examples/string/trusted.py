"""Longest border: try every length."""


def main() -> None:
    word = input()
    print(max(length for length in range(len(word)) if word.endswith(word[:length])))


if __name__ == "__main__":
    main()
