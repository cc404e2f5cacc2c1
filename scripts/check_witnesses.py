#!/usr/bin/env python3
"""Has `heapmark validate` judge witnesses, and fails if a judgement is not the expected one.

    scripts/check_witnesses.py                      heapmark's own witnesses on the core
    scripts/check_witnesses.py --all -t 'Reach*'    those of other categories
    scripts/check_witnesses.py --outside FOLDER     good*.yml and bad*.yml, each beside its program

A set of invariants that is neither confirmed nor refuted is only counted, and so is a witness for a
program with threads. Other arguments go to `heapmark run`, which plans the runs.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from result_files import ROOT, add_sv_benchmarks, argument_parser

FALSE = 10
THREADS = "unsupported: a witness for a program with threads"


@dataclass(frozen=True)
class Case:
    kind: str
    witness: Path
    program: list[str]
    acceptable: tuple[str, ...]


def outside(folder: Path) -> Iterator[Case]:
    for kind, expected in [("good", "confirmed"), ("bad", "refuted")]:
        for witness in sorted(folder.rglob(f"{kind}*.yml")):
            program = [str(file) for file in witness.parent.glob("*.c")]
            yield Case(kind, witness, program, (expected,))


def own(plan: str, keep: Path) -> Iterator[Case]:
    """Verifies each run of a plan, and yields the witnesses that it gets."""
    for line in plan.splitlines():
        _, category, task, command = line.split("\t")
        folder = keep / category / Path(task).parent.name / Path(task).stem
        heapmark, verify, *words = shlex.split(command)
        verifying = [heapmark, verify, "--witness-dir", str(folder), *words]
        status = subprocess.run(verifying, check=False, capture_output=True).returncode
        witnesses = sorted(folder.glob("witness.*"))
        if status == FALSE and not witnesses:
            raise SystemExit(f"{task} has no witness")
        for witness in witnesses:
            if status == FALSE:
                yield Case(f"violation as {witness.suffix}", witness, words, ("confirmed",))
            elif "invariant:" in witness.read_text():
                yield Case("invariants", witness, words, ("confirmed", "unknown"))


def judge(heapmark: Path, case: Case) -> tuple[str, str]:
    """The judgement, and the reason if there is none."""
    command = [str(heapmark), "validate", "--json", "--witness", str(case.witness), *case.program]
    finished = subprocess.run(command, check=False, capture_output=True, text=True)
    if not finished.stdout:
        return "rejected", finished.stderr.strip()
    result = json.loads(finished.stdout)["results"][0]
    return result.get("witness", "unknown"), result["reason"] or ""


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--all", action="store_true", help="all categories, not only the core")
    parser.add_argument("--outside", type=Path, metavar="FOLDER")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where the witnesses stay")
    add_sv_benchmarks(parser)
    arguments, others = parser.parse_known_args()

    counts: Counter[tuple[str, str]] = Counter()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.outside:
            cases = outside(arguments.outside)
        else:
            definition = ROOT / "benchmark-defs" / ("all.xml" if arguments.all else "core.xml")
            command = [arguments.heapmark, "run", definition, "--dry-run", "-r", "default"]
            command += ["--sv-benchmarks", arguments.sv_benchmarks, *others]
            plan = subprocess.check_output(command, text=True)
            cases = own(plan, arguments.keep or Path(scratch))
        for case in cases:
            judgement, reason = judge(arguments.heapmark, case)
            counts[case.kind, judgement] += 1
            if judgement not in case.acceptable and reason != THREADS:
                failures += 1
                print(f"{case.witness}: {judgement} {reason}", flush=True)
    for (kind, judgement), count in sorted(counts.items()):
        print(f"{kind:24}{judgement:12}{count:5}")
    return 1 if failures or not counts else 0


if __name__ == "__main__":
    sys.exit(main())
