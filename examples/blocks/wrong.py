"""Blocks (21609), with a list of rows. It has a bug."""

EMPTY, BLACK, RAINBOW = -2, -1, 0
n, colours = map(int, input().split())
board = [list(map(int, input().split())) for _ in range(n)]


def group_at(row: int, col: int) -> list[tuple[int, int]]:
    cells = [(row, col)]
    seen = set(cells)
    for r, c in cells:
        for y, x in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            inside = 0 <= y < n and 0 <= x < n
            if inside and (y, x) not in seen and board[y][x] in (RAINBOW, board[row][col]):
                seen.add((y, x))
                cells.append((y, x))
    return cells


def gravity() -> None:
    for col in range(n):
        floor = n - 1
        for row in reversed(range(n)):
            block = board[row][col]
            if block == BLACK:
                floor = row - 1
            elif block != EMPTY:
                board[row][col], board[floor][col] = EMPTY, block
                floor -= 1


score = 0
while True:
    groups = []
    done: set[tuple[int, int]] = set()
    for start in ((r, c) for r in range(n) for c in range(n) if board[r][c] > RAINBOW):
        if start not in done and len(cells := group_at(*start)) > 1:
            done.update(cells)
            rainbows = sum(board[r][c] == RAINBOW for r, c in cells)
            groups.append((len(cells), rainbows, min(cells), start, cells))
    if not groups:
        break
    size, *_, cells = max(groups)
    score += size * size
    for r, c in cells:
        board[r][c] = EMPTY
    gravity()
    board = [list(column) for column in zip(*board)][::-1]
    gravity()
print(score)
