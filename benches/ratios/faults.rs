//! Right programs, and the one edit that gives each a hard fault.

pub struct Fault {
    pub kind: &'static str,
    pub name: &'static str,
    pub format: &'static str,
    pub extension: &'static str,
    pub right: &'static str,
    pub edit: [&'static str; 2],
}

const WORDS: &str = "INT(1,1000,n) NEWLINE REP(n) REGEX(\"[a-z]{1,12}\") NEWLINE END";
pub const ARRAY: &str = "INT(1,100000,n) NEWLINE REP(n,SPACE) INT(0,10^9) END NEWLINE";
const WEIGHTED: &str = "INT(2,2000,n) SPACE INT(1,4000,m) NEWLINE REP(m) INT(1,n) SPACE INT(1,n) SPACE INT(1,1000) NEWLINE END";
const GRAPH: &str =
    "INT(2,100000,n) SPACE INT(1,100000,m) NEWLINE REP(m) INT(1,n) SPACE INT(1,n) NEWLINE END";

const DISTANCES: &str = r#"#include <cstdio>
#include <queue>
#include <vector>
using namespace std;
const int INF = 1000000000;
int main() {
    int n, m, u, v, w;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> next(n + 1);
    while (m--) scanf("%d %d %d", &u, &v, &w), next[u].push_back({v, w});
    vector<int> best(n + 1, INF);
    priority_queue<pair<int, int>> open;
    open.push({best[1] = 0, 1});
    while (!open.empty()) {
        auto [minus, at] = open.top();
        open.pop();
        if (-minus > best[at]) continue;
        for (auto [to, cost] : next[at])
            if (best[at] + cost < best[to]) open.push({-(best[to] = best[at] + cost), to});
    }
    for (v = 1; v <= n; v++) printf("%d\n", best[v] == INF ? -1 : best[v]);
}
"#;

pub const FAULTS: [Fault; 13] = [
    Fault {
        kind: "word",
        name: "a command that is misspelt",
        format: WORDS,
        extension: "py",
        edit: ["'rewind'", "'rewnid'"],
        right: "at = 0\nfor _ in range(int(input())):\n    at = 0 if input() == 'rewind' else at + 1\nprint(at)\n",
    },
    Fault {
        kind: "word",
        name: "a suffix that is forgotten",
        format: WORDS,
        extension: "cpp",
        edit: [", \"ization\"", ""],
        right: "#include <iostream>\nusing namespace std;\nint main() { string s; cin >> s; while (cin >> s) { int hits = 0;\nfor (string end : {\"s\", \"ization\"}) hits += s.size() > end.size() && s.substr(s.size() - end.size()) == end;\ncout << hits << '\\n'; } }\n",
    },
    Fault {
        kind: "word",
        name: "a word that overlaps itself",
        format: "REGEX(\"[a-z]{1,100}\") NEWLINE",
        extension: "py",
        edit: [
            "sum(s.startswith('tomato', i) for i in range(len(s)))",
            "s.count('tomato')",
        ],
        right: "s = input()\nprint(sum(s.startswith('tomato', i) for i in range(len(s))))\n",
    },
    Fault {
        kind: "constant",
        name: "a value on a threshold",
        format: ARRAY,
        extension: "py",
        edit: [">=", ">"],
        right: "input()\nprint(sum(int(x) >= 73_519_004 for x in input().split()))\n",
    },
    Fault {
        kind: "constant",
        name: "a sum on the modulus",
        format: "INT(1,20,n) NEWLINE REP(n,SPACE) INT(0,10^8) END NEWLINE",
        extension: "cpp",
        edit: [">=", ">"],
        right: "#include <cstdio>\nint main() { int x, sum = 0; scanf(\"%*d\");\nwhile (scanf(\"%d\", &x) == 1) { sum += x;\nif (sum >= 998244353) sum -= 998244353; }\nprintf(\"%d\\n\", sum); }\n",
    },
    Fault {
        kind: "constant",
        name: "a remainder of zero",
        format: "INT(1,10^9) SPACE INT(1,10^9) NEWLINE",
        extension: "py",
        edit: [" if total % 700_001 == 0 else", " if False else"],
        right: "a, b = map(int, input().split())\ntotal = 3 * a + b\nprint(0 if total % 700_001 == 0 else total)\n",
    },
    Fault {
        kind: "constant",
        name: "a count on a threshold",
        format: ARRAY,
        extension: "py",
        edit: ["n < 777", "n <= 777"],
        right: "n = int(input())\nprint(len(input()) if n < 777 else -1)\n",
    },
    Fault {
        kind: "long path",
        name: "a small infinity",
        format: WEIGHTED,
        extension: "cpp",
        edit: ["1000000000", "100000"],
        right: DISTANCES,
    },
    Fault {
        kind: "long path",
        name: "recursion down a tree",
        format: "INT(2,5000,n) NEWLINE REPI(i,n-1,SPACE) INT(1,i+1) END NEWLINE",
        extension: "py",
        edit: ["10**5", "4500"],
        right: "import sys\nsys.setrecursionlimit(10**5)\nbelow = [[] for _ in range(int(input()) + 1)]\nfor child, parent in enumerate(input().split(), 2):\n    below[int(parent)].append(child)\ndef height(v):\n    most = 0\n    for child in below[v]:\n        most = max(most, height(child))\n    return most + 1\nprint(height(1))\n",
    },
    Fault {
        kind: "long path",
        name: "a distance in a byte",
        format: "INT(2,25,n) NEWLINE REP(n) REGEX(\"[.#]*\",s) ASSERT(STRLEN(s) == n) NEWLINE END",
        extension: "py",
        edit: ["far[r, c] + 1", "(far[r, c] + 1) % 256"],
        right: "n = int(input())\ngrid = [input() for _ in range(n)]\nfar, queue = {(0, 0): 0}, [(0, 0)]\nfor r, c in queue:\n    for y, x in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):\n        if 0 <= y < n and 0 <= x < n and grid[y][x] == '.' and (y, x) not in far:\n            far[y, x] = far[r, c] + 1\n            queue.append((y, x))\nprint(max(far.values()))\n",
    },
    Fault {
        kind: "slow",
        name: "union-find without compression",
        format: GRAPH,
        extension: "cpp",
        edit: ["v = up[v] = up[up[v]]", "v = up[v]"],
        right: "#include <cstdio>\nint up[100001];\nint top(int v) {\nwhile (up[v] != v) v = up[v] = up[up[v]];\nreturn v; }\nint main() { int n, m, u, v; long long sum = 0; scanf(\"%d %d\", &n, &m);\nfor (v = 1; v <= n; v++) up[v] = v;\nwhile (m--) { scanf(\"%d %d\", &u, &v); u = top(u); up[u] = top(v); }\nfor (v = 1; v <= n; v++) sum += top(v) == top(1);\nprintf(\"%lld\\n\", sum); }\n",
    },
    Fault {
        kind: "slow",
        name: "a middle pivot",
        format: ARRAY,
        extension: "py",
        edit: ["random.choice(a)", "a[len(a) // 2]"],
        right: "import random\ninput()\na = list(map(int, input().split()))\nwhile True:\n    pivot = random.choice(a)\n    less = [x for x in a if x < pivot]\n    if not less:\n        break\n    a = less\nprint(pivot)\n",
    },
    Fault {
        kind: "slow",
        name: "matching at every place",
        format: "REGEX(\"[a-z]{1,100000}\") NEWLINE REGEX(\"[a-z]{1,30000}\") NEWLINE",
        extension: "py",
        edit: [
            "t in s",
            "any(all(s[i + j] == c for j, c in enumerate(t)) for i in range(len(s) - len(t) + 1))",
        ],
        right: "s, t = input(), input()\nprint(t in s)\n",
    },
];
