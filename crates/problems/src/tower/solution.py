"""Tower. Each floor is a list, with 0 for an erased number."""


def turned(floor: list[int], places: int) -> list[int]:
    cut = -places % len(floor)
    return floor[cut:] + floor[:cut]


def without_matches(floors: list[list[int]]) -> list[list[int]]:
    ground = [0] * len(floors[0])
    padded = [ground, *floors, ground]
    return [
        [
            0 if cell[0] in cell[1:] else cell[0]
            for cell in zip(floor, turned(floor, 1), turned(floor, -1), below, above)
        ]
        for below, floor, above in zip(padded, floors, padded[2:])
    ]


def levelled(floors: list[list[int]]) -> list[list[int]]:
    left = [value for floor in floors for value in floor if value]
    if not left:
        return floors
    mean = sum(left) // len(left)
    return [[v and v + (v < mean) - (v > mean) for v in floor] for floor in floors]


def play() -> int:
    n, _, turns = map(int, input().split())
    floors = [[int(word) for word in input().split()] for _ in range(n)]
    for _ in range(turns):
        a, direction, c = map(int, input().split())
        for index in range(a - 1, n, a):
            floors[index] = turned(floors[index], -c if direction else c)
        swept = without_matches(floors)
        floors = levelled(floors) if swept == floors else swept
    return sum(map(sum, floors))


for test in range(1, int(input()) + 1):
    print(f"#{test} {play()}")
