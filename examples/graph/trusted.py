"""One free road: make each road free in turn, and relax all roads until nothing changes."""


def cheapest(roads: list[tuple[int, ...]], free: int) -> dict[int, int]:
    cost = {1: 0}
    changed = True
    while changed:
        changed = False
        for index, (u, v, toll) in enumerate(roads):
            price = 0 if index == free else toll
            for here, there in ((u, v), (v, u)):
                if here in cost and (there not in cost or cost[here] + price < cost[there]):
                    cost[there] = cost[here] + price
                    changed = True
    return cost


def main() -> None:
    n, m = map(int, input().split())
    roads = [tuple(map(int, input().split())) for _ in range(m)]
    print(min((cheapest(roads, free).get(n, -1) for free in range(m)), default=-1))


if __name__ == "__main__":
    main()
