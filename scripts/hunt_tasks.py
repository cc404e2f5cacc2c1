#!/usr/bin/env python3
"""Injects faults into the core's tasks that heapmark proves, and fails on a wrong answer.

    scripts/hunt_tasks.py                             three mutants of each task
    scripts/hunt_tasks.py --mutants 0 --audit 1000    audit the proofs of the tasks themselves

The mutants are written to a temporary folder. One that gcc rejects is passed over.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from programs.faults import mutants
from result_files import Task, add_sv_benchmarks, labelled_tasks
from verdicts import CONFIGS, Case, parser_of, report


def check(seed: int, task: Task, arguments: argparse.Namespace, folder: Path) -> list[Case]:
    configs = arguments.config or CONFIGS
    original = Case(task.files[0], task.property.stem, task.data_model, "safe")
    for config in ["default"] if arguments.mutants else configs:
        original.ask(arguments, config)
    if not arguments.mutants or original.answers != [("default", "TRUE")]:
        return [original]
    cases, text = [], original.source.read_text(errors="replace")
    for name, mutant in mutants(text, seed + arguments.seed, arguments.mutants):
        source = folder / f"{original.source.stem}-{seed}-{name}{original.source.suffix}"
        source.write_text(mutant)
        bits = "-m32" if task.data_model == "ILP32" else "-m64"
        syntax = ["gcc", "-w", "-fsyntax-only", bits, str(source)]
        if subprocess.run(syntax, capture_output=True, check=False).returncode == 0:
            case = Case(source, original.property, task.data_model)
            for config in configs:
                case.ask(arguments, config)
            case.settle()
            cases.append(case)
    return [original, *cases]


def main() -> int:
    parser = parser_of(__doc__, timeout=1)
    parser.add_argument("-k", default="", metavar="PATTERN", help="only the paths that match")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sites")
    add_sv_benchmarks(parser)
    arguments = parser.parse_args()
    tasks = labelled_tasks("core.xml", "true", arguments.heapmark, arguments.sv_benchmarks)
    chosen = [pair for pair in enumerate(tasks) if re.search(arguments.k, str(pair[1].files[0]))]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        cases = pool.map(lambda pair: check(pair[0], pair[1], arguments, Path(scratch)), chosen)
        return report(chain.from_iterable(cases), arguments.keep)


if __name__ == "__main__":
    sys.exit(main())
