"""Says n. `? x` asks whether the secret is at least x, ten times at most, and `! x` names it."""

import sys
from pathlib import Path

n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for queries, line in enumerate(sys.stdin):
    words = line.split()
    if len(words) != 2 or words[0] not in ("?", "!") or not words[1].isdigit():
        sys.exit("that is neither a query nor an answer")
    if words[0] == "!":
        sys.exit(0 if int(words[1]) == secret else f"the secret is {secret}")
    if queries == 10:
        sys.exit("too many queries")
    print("yes" if secret >= int(words[1]) else "no", flush=True)
sys.exit("the program gave no answer")
