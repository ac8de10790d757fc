class Solution:
    def longestCalm(self, levels: list[int], k: int) -> int:
        best = 1
        for start in range(len(levels)):
            end = start + 1
            while end < len(levels) and abs(levels[end] - levels[end - 1]) <= k:
                end += 1
            best = max(best, end - start)
        return best
