#!/usr/bin/env python3
"""Times bounded model checking of threads three ways, and fails on a wrong answer.

plain   without likely invariants
LI      with them as assumptions
NoR     as LI, and the writes that they exclude are left out of the formula

It prints a table in Markdown. Times are CPU seconds, with the mining. U is the greatest bound on a
loop. The invariants, refinements and writes are those of LI. The totals compare the times of the
tasks that all three ways solve and that have any invariant.
"""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from result_files import Task, add_sv_benchmarks, argument_parser, labelled_tasks

WAYS = {"plain": "off", "LI": "assume", "NoR": "exclude"}
LABELS = {"Safe": "TRUE", "Unsafe": "FALSE"}
COLUMNS = ["File", "Type", "U", *WAYS, "Invariants", "Refinements", "Writes saved"]


@dataclass(frozen=True)
class Answer:
    verdict: str
    stats: dict[str, Any]

    @property
    def seconds(self) -> float:
        return float(self.stats["CPU seconds"])

    def count(self, name: str) -> int:
        return int(self.stats.get(f"bmc {name}", 0))


@dataclass(frozen=True)
class Row:
    name: str
    kind: str
    answers: dict[str, Answer]

    def is_solved(self, way: str) -> bool:
        return self.answers[way].verdict == LABELS[self.kind]

    def is_wrong(self, way: str) -> bool:
        return self.answers[way].verdict != "UNKNOWN" and not self.is_solved(way)

    def time(self, way: str) -> str:
        if self.is_solved(way):
            return f"{self.answers[way].seconds:.2f}"
        return "wrong" if self.is_wrong(way) else "-"

    def is_compared(self) -> bool:
        has_invariants = self.answers["LI"].count("likely invariants at the start") > 0
        return has_invariants and all(map(self.is_solved, WAYS))

    def cells(self) -> list[str]:
        count = self.answers["LI"].count
        start, end = (
            count("likely invariants at the start"),
            count("likely invariants at the end"),
        )
        writes = f"{count('writes saved')}/{count('writes that reads may get')}"
        bound, refinements = str(count("greatest bound")), str(count("refinements"))
        counts = [bound, f"{start} to {end}", refinements, writes]
        # A run that its time limit ends within the solver has no counts.
        bound, *others = counts if count("rounds") else ["-"] * len(counts)
        return [self.name, self.kind, bound, *map(self.time, WAYS), *others]


def verify(heapmark: Path, task: Task, options: list[str]) -> Answer:
    command: list[str | Path] = [
        heapmark,
        "verify",
        "--json",
        "--stats",
        "--config=bmc",
        *options,
    ]
    command += [
        f"--property={task.property}",
        f"--data-model={task.data_model}",
        *task.files,
    ]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if not done.stdout:
        sys.exit(f"{task.files[0]}: heapmark ended with status {done.returncode} and no answer")
    result = json.loads(done.stdout)["results"][0]
    return Answer(result["verdict"], result["stats"])


def print_line(cells: list[str]) -> None:
    print("|", " | ".join(cell.replace("|", r"\|") for cell in cells), "|", flush=True)


def print_head(columns: list[str]) -> None:
    print_line(columns)
    print_line(["---"] * len(columns))


def print_totals(rows: list[Row]) -> None:
    print()
    print_head(["Type", "Way", "Solved", "Compared", "Their seconds", "Ratio to plain"])
    for kind in LABELS:
        own = [row for row in rows if row.kind == kind]
        common = [row for row in own if row.is_compared()]
        seconds = {way: sum(row.answers[way].seconds for row in common) for way in WAYS}
        for way, total in seconds.items():
            solved = f"{sum(row.is_solved(way) for row in own)} of {len(own)}"
            ratio = f"{total / seconds['plain']:.2f}" if common else "-"
            print_line([kind, way, solved, str(len(common)), f"{total:.2f}", ratio])


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("names", nargs="*", help="only the tasks whose path has one of these")
    parser.add_argument("--seconds", type=float, default=20, help="CPU time for each run")
    parser.add_argument("--mining-runs", type=int, default=50)
    add_sv_benchmarks(parser)
    arguments = parser.parse_args()
    if not arguments.sv_benchmarks.is_dir():
        parser.error(f"{arguments.sv_benchmarks} is missing: give --sv-benchmarks")
    heapmark, collection = arguments.heapmark, arguments.sv_benchmarks
    tasks = [
        (kind, task)
        for kind, label in LABELS.items()
        for task in labelled_tasks(
            "all.xml", label.lower(), heapmark, collection, "ConcurrencySafety-Main"
        )
        if any(name in str(task.files[0]) for name in arguments.names or [""])
    ]
    if not tasks:
        parser.error("no task of ConcurrencySafety-Main has such a path")

    limits = [
        f"--timeout={arguments.seconds}",
        f"--mining-runs={arguments.mining_runs}",
    ]
    rows = []
    print_head(COLUMNS)
    for kind, task in tasks:
        answers = {
            way: verify(heapmark, task, [*limits, f"--likely-invariants={option}"])
            for way, option in WAYS.items()
        }
        rows.append(Row(task.files[0].stem, kind, answers))
        print_line(rows[-1].cells())
    print_totals(rows)
    return int(any(row.is_wrong(way) for row in rows for way in WAYS))


if __name__ == "__main__":
    sys.exit(main())
