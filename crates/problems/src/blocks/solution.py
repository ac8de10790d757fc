"""Blocks (21609). The board is a dictionary from (row, column) to the blocks that are left."""

import sys
from collections.abc import Iterator

Place = tuple[int, int]
Board = dict[Place, int]
BLACK, RAINBOW = -1, 0


def groups(board: Board) -> Iterator[tuple[int, int, Place, set[Place]]]:
    """Each group as its size, rainbows, reference block and places: the greatest goes first."""
    seen: set[Place] = set()
    for start, colour in sorted(board.items()):
        if colour <= RAINBOW or start in seen:
            continue
        group, frontier = {start}, [start]
        for row, col in frontier:
            for place in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
                if place not in group and board.get(place) in (colour, RAINBOW):
                    group.add(place)
                    frontier.append(place)
        seen |= group
        if len(group) >= 2:
            yield len(group), sum(board[place] == RAINBOW for place in group), start, group


def fallen(board: Board, n: int) -> Board:
    result = {}
    lowest_free = [n - 1] * n
    for (row, col), block in sorted(board.items(), reverse=True):
        rests_at = row if block == BLACK else lowest_free[col]
        result[rests_at, col] = block
        lowest_free[col] = rests_at - 1
    return result


def main() -> None:
    n, _, *blocks = map(int, sys.stdin.read().split())
    board = {divmod(index, n): block for index, block in enumerate(blocks)}
    score = 0
    while best := max(groups(board), default=None):
        size, _rainbows, _reference, group = best
        score += size * size
        board = fallen({place: block for place, block in board.items() if place not in group}, n)
        board = fallen({(n - 1 - col, row): block for (row, col), block in board.items()}, n)
    print(score)


main()
