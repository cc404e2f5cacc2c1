#!/usr/bin/env python3
"""Counts the FALSE answers that their harness reproduces in a native run.

    scripts/reproduce.py              the tasks of the core that are labelled false
    scripts/reproduce.py --all        those of all categories
    scripts/reproduce.py --programs   the test programs that are labelled so
    scripts/reproduce.py -k list      only those with this word in their path

It runs the command that `heapmark verify` prints. A run counts if it reports the same kind of fault
at the same place. The rest are listed with their causes, and their files are kept. It fails if
fewer than 90% count.
"""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from result_files import (
    ROOT,
    add_sv_benchmarks,
    argument_parser,
    labelled_tasks,
    new_results_folder,
)

REQUIRED_SHARE = 0.9
WALL_SECONDS = 120

INVALID_FREE = r"AddressSanitizer: attempting (double-)?free|SEGV(?s:.*) in \w*(free|realloc)\b"
SIGNS = {
    "valid-deref": r"ERROR: AddressSanitizer: (SEGV|unknown-crash|negative-size-param|"
    r"[\w-]*(buffer-overflow|buffer-underflow|use-after-\w+))|runtime error: index .* out of bounds",
    "valid-free": INVALID_FREE,
    "valid-memtrack": r"harness: memory leak: .* is lost",
    "valid-memcleanup": r"harness: memory leak: .* is never freed",
    "no-overflow": r"runtime error: .* cannot be represented",
    "unreach-call": r"harness: `\w+` is called",
}


def programs() -> list[list[str]]:
    """The arguments of `verify` for each test program that is labelled false."""
    tasks = []
    for file in sorted(ROOT.glob("tests/programs/*/*.c")):
        fields = dict(re.findall(r"^// ([\w-]+): (.*)", file.read_text(), re.MULTILINE))
        if fields["expect"].startswith("FALSE"):
            flags = [
                f"--{name}={fields[name]}" for name in fields.keys() & {"property", "data-model"}
            ]
            tasks.append([*flags, *fields.get("flags", "").split(), str(file)])
    return tasks


def is_at_its_place(report: str, counterexample: dict[str, Any]) -> bool:
    """Whether the report has the line of the fault, or for a leak that of the allocation."""
    is_leak = counterexample["kind"] in ("lost-block", "unfreed-block")
    place = counterexample["history"][0]["location"] if is_leak else counterexample["location"]
    if place is None:
        return True
    file = Path(place["file"])
    # gcc follows line markers, and heapmark does not. Then only the function can be compared.
    if re.search(rb"^#\s*(line\s+)?\d", file.read_bytes(), re.MULTILINE):
        return is_leak or f" in {counterexample['stack'][0]['function']} " in report
    return re.search(rf"{re.escape(file.name)}:{place['line']}\b", report) is not None


def failure(result: dict[str, Any], folder: Path) -> str | None:
    """Why the native run does not show this FALSE, or None if it does."""
    command, obstacles = result["harness"]["command"], result["harness"]["obstacles"]
    report = ""
    if command:
        run = ["timeout", str(WALL_SECONDS), "sh", "-c", command]
        finished = subprocess.run(run, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        report = finished.stderr.decode(errors="replace")
        (folder / "report.txt").write_text(f"{command}\n{report}")
    # What follows the first stack is the history of the object.
    first = re.split(r"\n\n", report.strip())[0]
    is_same_kind = re.search(SIGNS[result["violation"]], first)
    if is_same_kind and is_at_its_place(first, result["counterexample"]):
        return None
    seen = "the fault is reported at another place" if is_same_kind else "the fault does not show"
    return "foretold: " + "; ".join(obstacles) if obstacles else "not foretold: " + seen


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--all", action="store_true", help="all categories, not the core")
    parser.add_argument("--programs", action="store_true", help="the test programs, not the core")
    parser.add_argument("-k", default="", metavar="PATTERN", help="only the paths that match")
    parser.add_argument("-T", default="20", metavar="SECONDS", help="heapmark's CPU time per task")
    add_sv_benchmarks(parser)
    arguments = parser.parse_args()

    output = new_results_folder("reproduce")
    heapmark = arguments.heapmark
    if arguments.programs:
        tasks = programs()
    else:
        definition = "all.xml" if arguments.all else "core.xml"
        tasks = [
            [
                f"--property={task.property}",
                f"--data-model={task.data_model}",
                *map(str, task.files),
            ]
            for task in labelled_tasks(definition, "false", heapmark, arguments.sv_benchmarks)
        ]
    tasks = [task for task in tasks if re.search(arguments.k, task[-1])]
    answers: Counter[str] = Counter()
    reproduced: Counter[str] = Counter()
    for number, task in enumerate(tasks):
        folder = output / str(number)
        verify = [heapmark, "verify", "--json", "--timeout", arguments.T, "--witness-dir", folder]
        answer = subprocess.run([*verify, *task], stdout=subprocess.PIPE, check=False)
        [result] = json.loads(answer.stdout)["results"]
        if result["verdict"] == "FALSE":
            answers[result["violation"]] += 1
            if cause := failure(result, folder):
                name = Path(*Path(task[-1]).parts[-2:])
                print(f"{number}: {name}, {result['violation']}, {cause}", flush=True)
                continue
            reproduced[result["violation"]] += 1
        shutil.rmtree(folder)
    for violation, count in sorted(answers.items()):
        print(f"{violation:18}{reproduced[violation]:4} of {count}")
    print(
        f"{reproduced.total()} of {answers.total()} FALSE answers on {len(tasks)} tasks are reproduced."
    )
    if reproduced != answers:
        print(f"The harnesses and reports of the rest are in {output}")
    return 0 if answers and reproduced.total() >= REQUIRED_SHARE * answers.total() else 1


if __name__ == "__main__":
    sys.exit(main())
