// Tower. Every answer that it prints is right, and still it has a bug.
#include <algorithm>
#include <cstdio>

int tower[50][50];
bool matched[50][50];

int main() {
    int tests;
    scanf("%d", &tests);
    for (int test = 1; test <= tests; test++) {
        int n, m, turns, sum = 0, count;
        scanf("%d %d %d", &n, &m, &turns);
        count = n * m;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) scanf("%d", &tower[i][j]), sum += tower[i][j];
        while (turns--) {
            int a, d, c, before = count;
            scanf("%d %d %d", &a, &d, &c);
            for (int i = a - 1; i < n; i += a)
                std::rotate(tower[i], tower[i] + (d ? c % m : m - c % m), tower[i] + m);
            for (int i = 0; i < n; i++)
                for (int j = 0; j < m; j++) {
                    int here = tower[i][j], below = tower[i + 1][j];
                    matched[i][j] = here == tower[i][(j + 1) % m] || here == tower[i][(j + m - 1) % m] ||
                                    (i + 1 < n && here == below) || (i > 0 && here == tower[i - 1][j]);
                }
            for (int i = 0; i < n; i++)
                for (int j = 0; j < m; j++)
                    if (matched[i][j] && tower[i][j]) sum -= tower[i][j], count--, tower[i][j] = 0;
            if (count < before || count == 0) continue;
            int mean = sum / count;
            for (int i = 0; i < n; i++)
                for (int j = 0; j < m; j++) {
                    int step = tower[i][j] ? (tower[i][j] < mean) - (tower[i][j] > mean) : 0;
                    tower[i][j] += step, sum += step;
                }
        }
        printf("#%d %d\n", test, sum);
    }
}
