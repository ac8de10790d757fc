#!/usr/bin/env python3
"""Compare banrye's validator with the `checktestdata` package from PyPI.

Both judge cases that banrye generates from each format, and damaged copies of those cases.
The run fails on a disagreement that docs/format.md does not explain, if a generated case is
rejected, or if nothing was compared.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FORMATS = Path(__file__).resolve().parent.parent / "crates/format/tests/formats"
TIMEOUT_SECONDS = 60
# The exit codes of a Kattis input validator, which `pyctd --convert` writes.
THEIR_VERDICTS = {42: True, 43: False}
OUR_VERDICTS = {0: True, 2: False}

WORD = re.compile(rb"\S+")
INTEGER = re.compile(rb"-?\d+")
NEGATIVE_ZERO = re.compile(rb"(?<!\S)-0(\.0+)?([eE][-+]?\d+)?(?!\S)")


class ToolError(Exception):
    """A program neither accepted nor rejected an input."""


def run(*command: str | Path, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        command, input=stdin, capture_output=True, timeout=TIMEOUT_SECONDS, check=False
    )


def failure(result: subprocess.CompletedProcess[bytes]) -> ToolError:
    command = " ".join(map(str, result.args))
    details = result.stderr.decode(errors="replace")
    return ToolError(f"{command} exited with {result.returncode}\n{details}")


def verdict(result: subprocess.CompletedProcess[bytes], verdicts: dict[int, bool]) -> bool:
    if result.returncode not in verdicts:
        raise failure(result)
    return verdicts[result.returncode]


def damage_byte(case: bytes, rng: random.Random) -> bytes:
    """Insert, delete or replace one byte."""
    at = rng.randrange(len(case) + 1)
    new = rng.choice([b"", *(bytes([byte]) for byte in b" \n\r\t-+.e019az#")])
    return case[:at] + new + case[at + rng.randrange(2) :]


def damage_word(case: bytes, rng: random.Random) -> bytes:
    """Nudge, respell or repeat one value."""
    words = list(WORD.finditer(case))
    if not words:
        return case + b"0"
    word = rng.choice(words)
    old = word.group()
    choices = [rng.choice(words).group(), b"0" + old, b"-" + old, old + b"0", old + b"e0", b"0"]
    if INTEGER.fullmatch(old):
        choices += [b"%d" % (int(old) + step) for step in (-1, 1)] * 3
    return case[: word.start()] + rng.choice(choices) + case[word.end() :]


def damage_line(case: bytes, rng: random.Random) -> bytes:
    """Drop or double one line, or put another in its place."""
    lines = case.splitlines(keepends=True) or [b"\n"]
    at = rng.randrange(len(lines))
    lines[at] = rng.choice([b"", lines[at] * 2, rng.choice(lines)])
    return b"".join(lines)


DAMAGES: list[Callable[[bytes, random.Random], bytes]] = [
    damage_word,
    damage_byte,
    damage_word,
    damage_line,
]


class Comparison:
    """Both validators of one format."""

    def __init__(self, binary: Path, pyctd: str, format_file: Path, folder: Path) -> None:
        self.binary = binary
        self.format_file = format_file
        self.input_file = folder / f"{format_file.stem}.in"
        self.script = folder / f"validate_{format_file.stem}.py"
        self.counts: Counter[str] = Counter()
        # The converted script starts faster than pyctd does.
        converted = run(pyctd, format_file, "--convert", self.script)
        if not self.script.exists():
            raise failure(converted)

    def generate(self, seed: int, index: int) -> bytes:
        result = run(
            self.binary, "gen", self.format_file, "--seed", f"{seed}", "--index", f"{index}"
        )
        if result.returncode != 0:
            raise failure(result)
        return result.stdout

    def ours(self, case: bytes) -> bool:
        self.input_file.write_bytes(case)
        result = run(self.binary, "validate", "--strict", self.format_file, self.input_file)
        return verdict(result, OUR_VERDICTS)

    def theirs(self, case: bytes) -> bool:
        return verdict(run(sys.executable, "-S", self.script, stdin=case), THEIR_VERDICTS)

    def judge(self, case: bytes, *, is_generated: bool) -> None:
        ours, theirs = self.ours(case), self.theirs(case)
        if ours and theirs:
            outcome = "both accept"
        elif not ours and not theirs and not is_generated:
            outcome = "both reject"
        elif ours and not is_generated and self.differs_only_by_negative_zero(case):
            outcome = "explained"
        else:
            outcome = "unexplained"
            origin = "generated" if is_generated else "damaged"
            print(f"{self.format_file.name}, {origin}: {ours=} {theirs=} on {case[:400]!r}")
        self.counts[outcome] += 1

    def differs_only_by_negative_zero(self, case: bytes) -> bool:
        unsigned = NEGATIVE_ZERO.sub(lambda zero: zero.group()[1:], case)
        has_floats = "FLOAT" in self.format_file.read_text(encoding="utf-8")
        return has_floats and unsigned != case and self.theirs(unsigned)


def compare(options: argparse.Namespace, pyctd: str, format_file: Path) -> Counter[str]:
    rng = random.Random(f"{options.seed} {format_file.name}")
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options.binary.resolve(), pyctd, format_file, Path(folder))
        for index in range(options.cases):
            case = comparison.generate(options.seed, index)
            comparison.judge(case, is_generated=True)
            for turn in range(options.damaged):
                damaged = DAMAGES[turn % len(DAMAGES)](case, rng)
                if damaged != case:
                    comparison.judge(damaged, is_generated=False)
    return comparison.counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the banrye executable")
    parser.add_argument("--formats", type=Path, default=FORMATS, help="a folder of .ctd files")
    parser.add_argument("--cases", type=int, default=4, help="generated cases for each format")
    parser.add_argument("--damaged", type=int, default=4, help="damaged copies of each case")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2, help="formats compared at a time")
    options = parser.parse_args()

    pyctd = shutil.which("pyctd", path=Path(sys.executable).parent) or shutil.which("pyctd")
    if pyctd is None:
        print("pyctd is missing: run `pip install checktestdata`", file=sys.stderr)
        return 1
    formats = sorted(options.formats.glob("*.ctd"))
    try:
        with ThreadPoolExecutor(options.jobs) as pool:
            counts = sum(
                pool.map(lambda path: compare(options, pyctd, path), formats), Counter[str]()
            )
    except (ToolError, OSError, subprocess.TimeoutExpired) as error:
        print(error, file=sys.stderr)
        return 1

    outcomes = ("both accept", "both reject", "explained", "unexplained")
    summary = ", ".join(f"{counts[outcome]} {outcome}" for outcome in outcomes)
    print(f"{len(formats)} formats, {counts.total()} inputs: {summary}")
    if not counts:
        print("nothing was compared", file=sys.stderr)
    return 0 if counts and not counts["unexplained"] else 1


if __name__ == "__main__":
    sys.exit(main())
