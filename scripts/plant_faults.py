#!/usr/bin/env python3
"""Plants faults in a scratch copy of the solver, and times the step targets from an empty corpus.

Exits 1 if a fault's median time is over the limit, and 3 if it could not be measured.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from solver_faults import DESIGNED

ROOT = Path(__file__).resolve().parent.parent
PROBLEMS = ("tower", "discs", "blocks")


class CannotMeasure(Exception):
    pass


class Planted(NamedTuple):
    name: str
    problem: str
    file: str
    source: str


def designed() -> Iterator[Planted]:
    for fault in DESIGNED:
        file = f"solver/src/{fault.file}"
        source = (ROOT / file).read_text()
        if source.count(fault.right) != 1:
            raise CannotMeasure(f"{fault.name} no longer fits {file}: update solver_faults.py")
        yield Planted(fault.name, fault.problem, file, source.replace(fault.right, fault.wrong))


def mutants(count: int, seed: int) -> Iterator[Planted]:
    """A random sample of cargo-mutants' changes to an operator in the step functions."""
    listing = ["cargo", "mutants", "--list", "--json", "--package", "banrye-solver"]
    listed = json.loads(
        subprocess.run(listing, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    )
    in_steps = [
        mutant
        for mutant in listed
        if mutant["genre"] == "BinaryOperator"
        and re.search(r"/(rings|blocks)/(?!mod)", mutant["file"])
    ]
    for mutant in random.Random(seed).sample(in_steps, min(count, len(in_steps))):
        file, start, end = mutant["file"], mutant["span"]["start"], mutant["span"]["end"]
        lines = (ROOT / file).read_text().splitlines(keepends=True)
        line, first, after = lines[start["line"] - 1], start["column"] - 1, end["column"] - 1
        lines[start["line"] - 1] = line[:first] + mutant["replacement"] + line[after:]
        place = f"{file.removeprefix('solver/src/')}:{start['line']}:{start['column']}"
        name = f"{place} `{line[first:after]}` to `{mutant['replacement']}`".replace("|", r"\|")
        yield Planted(name, "blocks" if "/blocks/" in file else "discs", file, "".join(lines))


class Scratch:
    """A workspace of the solver and its step targets alone, which rebuilds in seconds.

    It shares the real targets' build folder, to reuse libFuzzer. Cargo tells crates apart by their
    place in the workspace, so the copies lie in `planted/`, where no real build can pick them up.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.copies = folder / "planted"
        self.build_folder = (
            Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "fuzz-none"
        )
        crates = [ROOT / crate for crate in ("solver", "reference", "crates/steps")]
        for crate in crates:
            shutil.copytree(crate, self.copies / crate.name, copy_function=shutil.copy)
        shutil.copy(ROOT / "Cargo.lock", folder)
        shared = re.findall(
            r"(?m)^\[workspace\.(?:package|lints\.rust)\]\n(?:.+\n)+",
            (ROOT / "Cargo.toml").read_text(),
        )
        # cargo-fuzz wants a package above its own.
        (folder / "lib.rs").touch()
        (folder / "Cargo.toml").write_text(
            '[package]\nname = "planted"\nedition = "2024"\n[lib]\npath = "lib.rs"\n'
            '[workspace]\nmembers = ["planted/*", "fuzz"]\nresolver = "3"\n'
            + "".join(shared)
            + "[workspace.dependencies]\n"
            + "".join(f'banrye-{crate.name}.path = "planted/{crate.name}"\n' for crate in crates)
        )
        (folder / "fuzz/src/bin").mkdir(parents=True)
        (folder / "fuzz/Cargo.toml").write_text(
            '[package]\nname = "planted-fuzz"\nedition = "2024"\nmetadata.cargo-fuzz = true\n'
            '[dependencies]\nbanrye-steps.path = "../planted/steps"\nlibfuzzer-sys = "0.4"\n'
            + "".join(f'[[bin]]\nname = "planted_{problem}"\n' for problem in PROBLEMS)
        )
        for problem in PROBLEMS:
            shutil.copy(
                ROOT / f"fuzz/fuzz_targets/step_{problem}.rs",
                folder / f"fuzz/src/bin/planted_{problem}.rs",
            )

    def sound(self, problem: str) -> Path:
        """The target without a fault."""
        binary = self.folder / f"sound_{problem}"
        return binary if binary.exists() else self._build(problem, binary)

    def faulty(self, fault: Planted) -> Path | None:
        """None if it does not compile."""
        file = self.copies / fault.file
        right = file.read_text()
        file.write_text(fault.source)
        try:
            return self._build(fault.problem, self.folder / "faulty")
        except CannotMeasure as error:
            if "could not compile `banrye-solver`" in str(error):
                return None
            raise
        finally:
            file.write_text(right)

    def _build(self, problem: str, binary: Path) -> Path:
        command = ["cargo", "fuzz", "build", "--sanitizer", "none", "--codegen-units", "16"]
        command += ["--target-dir", str(self.build_folder), f"planted_{problem}"]
        built = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False
        )
        if built.returncode != 0:
            raise CannotMeasure(built.stderr)
        shutil.copy(next(self.build_folder.glob(f"*/release/planted_{problem}")), binary)
        return binary


def seconds_to_crash(faulty: Path, sound: Path, seed: int, limit: int) -> float:
    """Infinite if the target runs out its time. A solver that never returns counts as a crash."""
    with tempfile.TemporaryDirectory() as folder:

        def fails(*command: Path | str) -> bool:
            return (
                subprocess.run(
                    [*command, "-timeout=2"], cwd=folder, capture_output=True, check=False
                ).returncode
                != 0
            )

        started = time.monotonic()
        if not fails(faulty, f"-seed={seed}", f"-max_total_time={limit}", "-max_len=16384"):
            return math.inf
        elapsed = time.monotonic() - started
        if not any(
            fails(faulty, artifact) and not fails(sound, artifact)
            for artifact in os.listdir(folder)
        ):
            raise CannotMeasure("the target stopped, but not because of the planted fault")
        return elapsed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="designed faults (all of them)")
    parser.add_argument(
        "--mutants", type=int, metavar="N", help="plant N of cargo-mutants' instead"
    )
    parser.add_argument("--seconds", type=int, default=10, help="the limit for one run (10)")
    parser.add_argument("--runs", type=int, default=5, help="runs for each fault (5)")
    parser.add_argument(
        "--seed", type=int, default=1, help="picks the mutants and seeds the runs (1)"
    )
    options = parser.parse_args()
    if min(options.seconds, options.runs, 1 if options.mutants is None else options.mutants) < 1:
        parser.error("--seconds, --runs and --mutants must be at least 1")
    if unknown := set(options.names) - {fault.name for fault in DESIGNED}:
        parser.error(f"there is no fault {min(unknown)}; see scripts/solver_faults.py")
    faults = list(mutants(options.mutants, options.seed) if options.mutants else designed())

    medians = []
    print("| fault | target | median time to a crash | runs that found it |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Scratch(Path(folder))
        for fault in faults:
            if options.names and fault.name not in options.names:
                continue
            sound, binary = scratch.sound(fault.problem), scratch.faulty(fault)
            if binary is None and options.mutants:
                print(f"| {fault.name} | | does not compile | |", flush=True)
                continue
            if binary is None:
                raise CannotMeasure(f"{fault.name} does not compile: update solver_faults.py")
            # libFuzzer takes 32 bits, and 0 for a seed of its own.
            seeds = [1 + (options.seed + run) % (2**31 - 1) for run in range(options.runs)]
            times = [seconds_to_crash(binary, sound, seed, options.seconds) for seed in seeds]
            medians.append(statistics.median(times))
            shown = f"{medians[-1]:.2f} s" if medians[-1] <= options.seconds else "MISSED"
            found = sum(map(math.isfinite, times))
            print(
                f"| {fault.name} | step_{fault.problem} | {shown} | {found} of {len(times)} |",
                flush=True,
            )
    found = sum(median <= options.seconds for median in medians)
    print(f"\n{found} of {len(medians)} planted faults found within {options.seconds} s")
    if not medians:
        raise CannotMeasure("no fault was planted")
    return int(found < len(medians))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (CannotMeasure, OSError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        sys.exit(3)
