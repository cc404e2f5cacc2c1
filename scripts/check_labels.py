#!/usr/bin/env python3
"""Holds the labels of the test programs and the demo against native runs under gcc's sanitisers.

It fails if a run shows a violation that the label does not name. A labelled violation that no run
shows is only listed: the sanitisers miss some faults, and the inputs are few.
"""

import argparse
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from native import Inputs, find_violation
from result_files import ROOT

LINES = ["", "10\n", "a line that is longer than most buffers\n", "unbrokenword"]
INPUTS = [
    Inputs(seed % 8, seed, LINES[seed % len(LINES)], ("a long argument",) * (seed % 2))
    for seed in range(24)
]


def check(source: Path) -> tuple[str | None, str | None]:
    """The violation that the label names, and the one that a run shows."""
    task = source.with_suffix(".yml")
    text = (task if task.exists() else source).read_text()

    def field(pattern: str) -> str | None:
        match = re.search(pattern, text)
        return match[1] if match else None

    labelled = field(r"(?:// expect: FALSE\(|subproperty: )([\w-]+)")
    property_name = field(r"(?:// property|property_file): ([\w-]+)") or "valid-memsafety"
    data_model = field(r"data[-_]model: (\w+)") or "LP64"
    return labelled, find_violation(source, property_name, INPUTS, data_model)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="C files [default: all]")
    everything = [*ROOT.glob("tests/programs/*/*.c"), *ROOT.glob("benchmark-defs/demo/*.c")]
    sources: list[Path] = parser.parse_args().files or sorted(everything)
    # UNKNOWN is no label that a run could contradict.
    sources = [source for source in sources if "// expect: UNKNOWN" not in source.read_text()]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(2) as pool:
        for source, (labelled, shown) in zip(sources, pool.map(check, sources), strict=True):
            if shown == labelled:
                counts["violations shown" if shown else "safe and clean"] += 1
            else:
                counts["contradicted" if shown else "violations not shown"] += 1
                print(f"{source}: labelled {labelled or 'safe'}, runs show {shown or 'nothing'}")
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items())))
    return 1 if counts["contradicted"] else 0


if __name__ == "__main__":
    sys.exit(main())
