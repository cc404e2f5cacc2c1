#!/usr/bin/env python3
"""Times the proof for a loop over 2,147,483,647 elements, beside the same loop over 1,000.

The exit status is 1 if the long loop takes a second.
"""

import sys
import tempfile
from pathlib import Path

from bench_startup import median_milliseconds
from result_files import ROOT, argument_parser

PROGRAM = ROOT / "tests/programs/arrays/two-billion-elements.c"
LENGTHS = [1_000, 2_147_483_647]
LIMIT_MILLISECONDS = 1000


def main() -> int:
    heapmark = str(argument_parser(__doc__).parse_args().heapmark)
    times = []
    with tempfile.TemporaryDirectory() as directory:
        for length in LENGTHS:
            source = Path(directory, "loop.c")
            source.write_text(PROGRAM.read_text().replace(str(LENGTHS[-1]), str(length)))
            # Any answer but TRUE is an exit status that stops the measurement.
            verify = [heapmark, "verify", "-p", "valid-memsafety", "--data-model", "LP64"]
            times.append(median_milliseconds([*verify, str(source)], 20, Path(directory)))
            print(f"{length:13,} elements {times[-1]:7.1f} ms")
    print(f"ratio {times[-1] / times[0]:24.2f}")
    return int(times[-1] >= LIMIT_MILLISECONDS)


if __name__ == "__main__":
    sys.exit(main())
