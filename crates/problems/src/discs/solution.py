"""Discs (17822). The board is a dictionary of the numbers that are left."""

import sys


def main() -> None:
    numbers = map(int, sys.stdin.read().split())
    n, m, turns = next(numbers), next(numbers), next(numbers)
    board = {(disc, place): next(numbers) for disc in range(1, n + 1) for place in range(m)}
    for _ in range(turns):
        x, direction, k = next(numbers), next(numbers), next(numbers)
        shift = k if direction == 0 else -k
        board = {
            (disc, (place + shift) % m if disc % x == 0 else place): value
            for (disc, place), value in board.items()
        }
        erased = set()
        for (disc, place), value in board.items():
            for other in ((disc + 1, place), (disc, (place + 1) % m)):
                if board.get(other) == value:
                    erased |= {(disc, place), other}
        if erased:
            board = {cell: value for cell, value in board.items() if cell not in erased}
        elif board:
            mean = sum(board.values()) / len(board)
            board = {cell: value + (value < mean) - (value > mean) for cell, value in board.items()}
    print(sum(board.values()))


main()
