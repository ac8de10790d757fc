"""Longest border: match the word against itself in one pass. It has a bug."""


def main() -> None:
    word = input()
    matched = 0
    for letter in word[1:]:
        if letter != word[matched]:
            matched = 0
        if letter == word[matched]:
            matched += 1
    print(matched)


if __name__ == "__main__":
    main()
