// A correct discs solution, written as a contestant would.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, m, turns;
    cin >> n >> m >> turns;
    vector<vector<int>> discs(n, vector<int>(m));
    int sum = 0, count = n * m;
    for (auto &disc : discs)
        for (int &number : disc) cin >> number, sum += number;
    for (int x, d, k; turns-- && cin >> x >> d >> k;) {
        for (int i = x - 1; i < n; i += x) rotate(discs[i].begin(), discs[i].begin() + (d ? k : m - k), discs[i].end());
        auto next = discs;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) {
                if (discs[i][j] == discs[i][(j + 1) % m]) next[i][j] = next[i][(j + 1) % m] = 0;
                if (i + 1 < n && discs[i][j] == discs[i + 1][j]) next[i][j] = next[i + 1][j] = 0;
            }
        bool erased = next != discs;
        int old_sum = sum, old_count = count;
        discs = next, sum = count = 0;
        for (auto &disc : discs)
            for (int &number : disc) {
                if (number && !erased) number += (number * old_count < old_sum) - (number * old_count > old_sum);
                sum += number, count += number > 0;
            }
    }
    cout << sum << '\n';
}
