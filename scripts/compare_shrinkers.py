"""Sets banrye, online-judge-tools and Hypothesis on the array, graph and string examples.

Prints the median size of the counterexample and the median time to reach it. The other two tools
need a generator for each problem, so here they are, of the size that people stress-test with.
Needs `pip install online-judge-tools hypothesis "setuptools<80"`.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import io
import json
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SECONDS = 60
Draw = Callable[[int, int], int]


def array(draw: Draw) -> str:
    n = draw(1, 50)
    return f"{n}\n{' '.join(str(draw(-(10**9), 10**9)) for _ in range(n))}\n"


def graph(draw: Draw) -> str:
    n = draw(2, 15)
    starts = (draw(1, n - 1) for _ in range(draw(0, 40)))
    roads = {(u, draw(u + 1, n)): draw(1, 10**9) for u in starts}
    return f"{n} {len(roads)}\n" + "".join(f"{u} {v} {toll}\n" for (u, v), toll in roads.items())


def string(draw: Draw) -> str:
    return "".join("ab"[draw(0, 1)] for _ in range(draw(1, 50))) + "\n"


GENERATORS = {"array": array, "graph": graph, "string": string}


def with_banrye(binary: str, name: str, seed: int, folder: Path) -> str | None:
    example = EXAMPLES / name
    command = [binary, "check", f"{example}/input.ctd", f"{example}/wrong.py", "--json", "-j", "1"]
    command += ["--trusted", f"{example}/trusted.py", "--seed", str(seed), "--out", str(folder)]
    command += ["--no-hints"]
    failure = json.loads(subprocess.run(command, capture_output=True).stdout)["failure"]
    return str(failure["input"]) if failure else None


def with_oj(name: str, _seed: int, folder: Path) -> str | None:
    def python(*arguments: object) -> str:
        return shlex.join([sys.executable, "-S", *map(str, arguments)])

    command = [str(Path(sys.executable).with_name("oj")), "generate-input"]
    command += ["--hack-expected", python(EXAMPLES / name / "trusted.py")]
    command += ["--hack", python(EXAMPLES / name / "wrong.py")]
    command += [python(Path(__file__).resolve(), "--generate", name)]
    with contextlib.suppress(subprocess.TimeoutExpired):
        subprocess.run(command, cwd=folder, capture_output=True, timeout=SECONDS, check=True)
    return next((path.read_text() for path in folder.glob("test/*.in")), None)


def with_hypothesis(name: str, seed: int, _folder: Path) -> str | None:
    import hypothesis
    from hypothesis import strategies

    programs = [compile(p.read_text(), p, "exec") for p in sorted((EXAMPLES / name).glob("*.py"))]

    def differ(case: str) -> bool:
        outputs = set()
        for program in programs:
            sys.stdin = io.StringIO(case)
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(program, {"__name__": "__main__"})
            outputs.add(output.getvalue())
        return len(outputs) > 1

    @strategies.composite
    def cases(draw: strategies.DrawFn) -> str:
        return GENERATORS[name](lambda low, high: draw(strategies.integers(low, high)))

    settings = hypothesis.settings(max_examples=10_000, database=None)
    with contextlib.suppress(hypothesis.errors.NoSuchExample):
        return hypothesis.find(cases(), differ, settings=settings, random=random.Random(seed))
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", nargs="?", default="banrye")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--generate", choices=GENERATORS, help="print one random case")
    options = parser.parse_args()
    if options.generate:
        print(GENERATORS[options.generate](random.randint), end="")
        return
    tools: dict[str, Callable[[str, int, Path], str | None]] = {
        "banrye": functools.partial(with_banrye, options.binary),
        "oj": with_oj,
        "Hypothesis": with_hypothesis,
    }
    print("| example | tool | found | values | bytes | seconds |\n|---|---|---|---|---|---|")
    for name in GENERATORS:
        for tool, find in tools.items():
            found = []
            for seed in range(options.runs):
                started = time.monotonic()
                with tempfile.TemporaryDirectory() as folder:
                    if case := find(name, seed, Path(folder)):
                        found.append((len(case.split()), len(case), time.monotonic() - started))
            medians = [f"{statistics.median_high(column):.3g}" for column in zip(*found)]
            print(f"| {name} | {tool} | {len(found)} of {options.runs} | {' | '.join(medians)} |")


if __name__ == "__main__":
    main()
