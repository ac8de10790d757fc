"""Prints how many calls a second banrye and Hypothesis' ghostwriter compare, each on one core.

Needs `pip install "hypothesis[cli]"`.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

SECONDS = 5
PAIRS = {
    "two integers": ("a: int, b: int", "max(a, b)", "a if a > b else b"),
    "a list": ("xs: list[int]", "sorted(xs)[::-1]", "sorted(xs, reverse=True)"),
    "a string": ("text: str", "text[::-1]", "''.join(reversed(text))"),
}
# The ghostwriter's own test, which runs until the time is up.
HYPOTHESIS = """
import os, time, hypothesis, hypothesis.extra.ghostwriter, pair
hypothesis.settings.register_profile("long", max_examples=10**9, deadline=None, database=None)
hypothesis.settings.load_profile("long")
names = {}
exec(hypothesis.extra.ghostwriter.equivalent(pair.first, pair.second), names)
calls, second, started = 0, pair.second, time.monotonic()
def counted(*arguments, **named):
    global calls
    calls += 1
    if (elapsed := time.monotonic() - started) > %d:
        print(calls / elapsed, flush=True)
        os._exit(0)
    return second(*arguments, **named)
pair.second = counted
names["test_equivalent_first_second"]()
"""


def output_of(folder: str, *command: str) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("banrye", type=Path)
    banrye = str(parser.parse_args().banrye.resolve())
    for name, (parameters, first, second) in PAIRS.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "pair.py").write_text(
                f"def first({parameters}): return {first}\n"
                f"def second({parameters}): return {second}\n"
            )
            pinned = ("taskset", "--cpu-list", "0")
            diff = f"diff pair.py:first pair.py:second --json -j 1 --time {SECONDS}"
            report = json.loads(output_of(folder, *pinned, banrye, *diff.split()))
            ours = report["problems"][0]["cases"] / report["seconds"]
            theirs = float(output_of(folder, *pinned, sys.executable, "-c", HYPOTHESIS % SECONDS))
        print(f"{name}: banrye {ours:,.0f}, Hypothesis {theirs:,.0f}, {ours / theirs:.0f} times")


if __name__ == "__main__":
    main()
