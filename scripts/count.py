#!/usr/bin/env python3
"""Counts heapmark's answers in each category, and fails on a wrong answer or a crash.

    scripts/count.py                        the core at 20 s, in the default configuration
    scripts/count.py -r symbolic -r smg     other configurations ('*' for all)
    scripts/count.py --ci                   the core at 2 s
    scripts/count.py --all -T 2             all categories

Tasks in benchmark-defs/disputed.tsv count neither way. Other arguments go to `heapmark run`.
"""

import csv
import os
import subprocess
import sys
from collections import Counter, defaultdict

from result_files import ROOT, Run, add_sv_benchmarks, argument_parser, new_results_folder, read_all

COLUMNS = ["runs", "correct", "true", "false", "wrong", "unknown", "limit", "error", "disputed"]


def disputed() -> list[tuple[str, str]]:
    with open(ROOT / "benchmark-defs/disputed.tsv", encoding="utf-8") as file:
        return [(row["task"], row["property"]) for row in csv.DictReader(file, delimiter="\t")]


def kind_of(run: Run, disputes: list[tuple[str, str]]) -> str:
    """The column that a run is counted in."""
    name, asked = run.attributes["name"], run.attributes.get("properties")
    category = run.values["category"]
    if category == "error":
        is_limit = run.values["status"].startswith(("TIMEOUT", "OUT OF MEMORY"))
        return "limit" if is_limit else "error"
    if any(name.endswith("/" + task) and asked == prop for task, prop in disputes):
        return "disputed"
    return category if category in ("correct", "wrong") else "unknown"


def report(runs: list[Run]) -> bool:
    """Prints the counts, and says whether every run is acceptable."""
    disputes = disputed()
    tables: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    faults = []
    for run in runs:
        category, kind = run.values["taskSet"], kind_of(run, disputes)
        configuration = run.result_name.removesuffix("." + category)
        counts = tables[configuration][category]
        counts.update(["runs", kind])
        counts["ms"] += round(run.number("cputime") * 1000)
        if kind == "correct":
            counts["true" if run.values["status"] == "true" else "false"] += 1
        if kind in ("wrong", "error"):
            faults.append(
                f"{kind}: {configuration} {run.attributes['name']} {run.values['status']}"
            )
    for configuration, table in tables.items():
        print(f"\n{configuration:28}" + "".join(f"{title:>9}" for title in [*COLUMNS, "CPU (s)"]))
        for category, counts in [*table.items(), ("total", sum(table.values(), Counter()))]:
            cells = "".join(f"{counts[title]:9}" for title in COLUMNS)
            print(f"  {category:26}{cells}{counts['ms'] / 1000:9.1f}")
    print("", *faults, sep="\n")
    return not faults


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("-r", action="append", metavar="CONFIGURATION")
    parser.add_argument("--all", action="store_true", help="all categories, not only the core")
    parser.add_argument("--ci", action="store_true", help="2 s and 2 GB a run, on every core")
    add_sv_benchmarks(parser)
    arguments, others = parser.parse_known_args()

    output = new_results_folder("count")
    definition = ROOT / "benchmark-defs" / ("all.xml" if arguments.all else "core.xml")
    command = [arguments.heapmark, "run", definition, "--quiet", "--results-per-rundefinition"]
    command += ["-o", output, "--sv-benchmarks", arguments.sv_benchmarks]
    command += [f"--rundefinition={name}" for name in arguments.r or ["default"]]
    if arguments.ci:
        command += ["-T", "2", "-M", "2GB", "-N", str(min(4, len(os.sched_getaffinity(0))))]
    finished = subprocess.run([*command, *others], stdout=subprocess.DEVNULL, check=False)
    if finished.returncode != 0:
        return finished.returncode
    acceptable = report(read_all(output))
    print(f"Results, logs and a page are in {output}")
    return 0 if acceptable else 1


if __name__ == "__main__":
    sys.exit(main())
