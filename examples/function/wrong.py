class Solution:
    def longestCalm(self, levels: list[int], k: int) -> int:
        best, length = 0, 1
        for day in range(1, len(levels)):
            length = length + 1 if abs(levels[day] - levels[day - 1]) <= k else 1
            best = max(best, length)
        return best
