#!/usr/bin/env python3
"""Verifies generated programs and their mutants in each configuration, and fails on a wrong answer.

The programs work on lists, arrays, strings, counters and mixed integer types, by loops, by recursion
and in threads. Each is also verified in disguise, by one of the configurations.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from programs import FAMILIES
from programs.disguise import disguise
from programs.mutants import Program
from verdicts import CONFIGS, Case, parser_of, report

SEEDS = 100_000


def programs(arguments: argparse.Namespace) -> Iterator[tuple[str, Program]]:
    """Named programs that all differ: for each seed the safe one, and a choice of its mutants."""
    families, seen = arguments.family or list(FAMILIES), set()
    for seed in range(arguments.first_seed, arguments.first_seed + SEEDS):
        family = families[seed % len(families)]
        allowed = sorted(set(FAMILIES[family](seed, None).mutations))
        chosen = random.Random(seed).sample(allowed, min(arguments.mutants, len(allowed)))
        for mutation in [None, *chosen]:
            program = FAMILIES[family](seed, mutation)
            _heading, code = program.text.split("\n", 1)
            if (program.property, code) not in seen:
                seen.add((program.property, code))
                yield f"{family}-{seed}-{mutation or 'safe'}", program


def check(arguments: argparse.Namespace, folder: Path, name: str, program: Program) -> Case:
    configs, chance = arguments.config or CONFIGS, random.Random(name)
    text = subprocess.check_output(["cc", "-E", "-P", "-"], input=program.text, text=True)
    case = Case(folder / f"{name}.i", program.property)
    case.source.write_text(text)
    if not program.mutation or program.is_unsafe:
        case.truth = "unsafe" if program.mutation else "safe"
    for config in configs:
        case.ask(arguments, config)
    twin = case.source.with_suffix(".disguised.i")
    twin.write_text(disguise(text, chance))
    case.ask(arguments, chance.choice(configs), twin)
    case.settle()
    return case


def main() -> int:
    parser = parser_of(__doc__, timeout=0.3)
    parser.add_argument("--family", action="append", choices=FAMILIES, help="may be repeated")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--programs", type=int, default=32, help="with the mutants [default: 32]")
    arguments = parser.parse_args()
    chosen = islice(programs(arguments), arguments.programs)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        cases = pool.map(lambda one: check(arguments, Path(scratch), *one), chosen)
        return report(cases, arguments.keep)


if __name__ == "__main__":
    sys.exit(main())
