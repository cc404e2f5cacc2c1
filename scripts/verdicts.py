"""Collects the configurations' answers about a program, and finds those that must be wrong.

TRUE is wrong if the program is shown to be unsafe: by construction, by any configuration's replay,
or by a native run under gcc's sanitisers. FALSE is wrong if the program is safe by construction. A
crash and a proof that fails its audit are failures too.
"""

import argparse
import os
import subprocess
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from native import Inputs, find_violation
from programs.mutants import DEPTHS
from result_files import argument_parser

CONFIGS = ["default", "symbolic", "value", "smg", "smg-cegar", "predator-style", "counters"]
CONFIGS += ["explicit", "sampling", "bmc"]
ANSWERS = {0: "TRUE", 10: "FALSE", 20: "UNKNOWN"}
WRONG = {("safe", "FALSE"), ("unsafe", "TRUE")}
INPUTS = [Inputs(length, 7 * length + seed) for length in (2, 0, 1, 3, *DEPTHS) for seed in (0, 1)]


@dataclass
class Case:
    source: Path
    property: str
    data_model: str = "LP64"
    truth: str = "undetermined"
    # Each with its configuration.
    answers: list[tuple[str, str]] = field(default_factory=list)
    audited_states: int = 0

    def ask(self, arguments: argparse.Namespace, config: str, source: Path | None = None) -> None:
        """Adds an answer about this program, or about a `source` that means the same."""
        command = [arguments.heapmark, "verify", "--stats", "--config", *config.split()]
        command += [f"--property={self.property}", f"--data-model={self.data_model}"]
        command += [f"--timeout={arguments.timeout}", source or self.source]
        command += [f"--audit={arguments.audit}"] * (arguments.audit > 0)
        run = subprocess.run(command, capture_output=True, errors="replace", check=False)
        answer = ANSWERS.get(run.returncode)
        if not answer or "internal error" in run.stdout:
            answer = f"ERROR {run.returncode} {run.stdout.splitlines()[-1:]} {run.stderr.strip()}"
        self.answers.append((config, answer))
        audits = (line for line in run.stdout.splitlines() if "audited states" in line)
        self.audited_states += sum(int(line.split()[-1]) for line in audits)

    def settle(self) -> None:
        """Believes a replay if the truth is not known, and holds a TRUE against native runs."""
        given = {answer for _, answer in self.answers}
        is_replayed = self.truth == "undetermined" and "FALSE" in given
        if is_replayed or (
            "TRUE" in given and find_violation(self.source, self.property, INPUTS, self.data_model)
        ):
            self.truth = "unsafe"

    def failures(self) -> list[str]:
        return [
            f"{self.source.name} is {self.truth}, but {config} answers {answer}"
            for config, answer in self.answers
            if (self.truth, answer) in WRONG or answer.startswith("ERROR")
        ]


def parser_of(description: str | None, timeout: float) -> argparse.ArgumentParser:
    parser = argument_parser(description)
    parser.add_argument("--config", action="append", help="with any flags; repeat [default: all]")
    parser.add_argument("--mutants", type=int, default=3, help="for each program [default: 3]")
    parser.add_argument("--timeout", type=float, default=timeout, help="CPU seconds for a run")
    parser.add_argument("--audit", type=int, default=0, metavar="STATES", help="for each TRUE")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave failed programs here")
    return parser


def report(cases: Iterable[Case], keep: Path | None) -> int:
    """Prints each failure as it comes and then the counts, and returns the exit status."""
    counts: Counter[tuple[str, str, str]] = Counter()
    programs = failures = states = 0
    for case in cases:
        counts.update((config, case.truth, answer.split()[0]) for config, answer in case.answers)
        programs, states = programs + 1, states + case.audited_states
        for failure in case.failures():
            failures += 1
            print(failure, flush=True)
        if keep and case.failures():
            keep.mkdir(parents=True, exist_ok=True)
            for source in case.source.parent.glob(f"{case.source.stem}.*"):
                (keep / source.name).write_bytes(source.read_bytes())
    for (config, truth, answer), count in sorted(counts.items()):
        print(f"{config:32}{truth:14}{answer:9}{count:7}")
    print(f"{programs} programs, {states} audited states, {failures} failures")
    return 1 if failures or not programs else 0
