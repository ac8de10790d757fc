"""One free road: Dijkstra's algorithm, then skip the dearest toll on the way. It has a bug."""

import heapq


def main() -> None:
    n, m = map(int, input().split())
    roads: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
    for _ in range(m):
        u, v, toll = map(int, input().split())
        roads[u].append((v, toll))
        roads[v].append((u, toll))

    paid_to: dict[int, int] = {}
    queue = [(0, 0, 1)]
    while queue:
        tolls, dearest, town = heapq.heappop(queue)
        if town in paid_to:
            continue
        paid_to[town] = tolls - dearest
        for neighbour, toll in roads[town]:
            heapq.heappush(queue, (tolls + toll, max(dearest, toll), neighbour))
    print(paid_to.get(n, -1))


if __name__ == "__main__":
    main()
