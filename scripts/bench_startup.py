#!/usr/bin/env python3
"""Measure `heapmark verify` on a small preprocessed task, from start to answer.

gcc's syntax check of the same file is measured beside it, so that the figures of two machines can
be compared. The exit status is 1 if heapmark takes 20 ms or 20 MB.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

LIMIT_MILLISECONDS = 20
LIMIT_MEGABYTES = 20

TASK = """
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
struct node { struct node *next; int value; };
int main(void) {
    struct node *head = NULL;
    for (int i = 0; i < 4; i++) {
        struct node *node = malloc(sizeof *node);
        node->next = head;
        node->value = __VERIFIER_nondet_int();
        head = node;
    }
    while (head) {
        struct node *next = head->next;
        free(head);
        head = next;
    }
    return 0;
}
"""


def median_milliseconds(command: list[str], runs: int, directory: Path) -> float:
    export = directory / "times.json"
    options = ["--shell=none", "--warmup=3", f"--runs={runs}", f"--export-json={export}"]
    subprocess.run(["hyperfine", *options, shlex.join(command)], capture_output=True, check=True)
    return 1000 * float(json.loads(export.read_text())["results"][0]["median"])


def peak_megabytes(verify: list[str]) -> float:
    """Raises an error unless the answer is TRUE."""
    done = subprocess.run([*verify, "--json", "--stats"], stdout=subprocess.PIPE, check=True)
    return float(json.loads(done.stdout)["results"][0]["stats"]["peak memory in MB"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heapmark", default="target/release/heapmark")
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        task = str(directory / "task.i")
        subprocess.run(["gcc", "-E", "-P", "-xc", "-", "-o", task], input=TASK.encode(), check=True)
        verify = [arguments.heapmark, "verify", "--property", "valid-memsafety", task]
        memory = peak_megabytes(verify)
        ours = median_milliseconds(verify, arguments.runs, directory)
        theirs = median_milliseconds(["gcc", "-fsyntax-only", task], arguments.runs, directory)
    print(f"heapmark verify    {ours:6.1f} ms, {memory:.1f} MB")
    print(f"gcc -fsyntax-only  {theirs:6.1f} ms")
    print(f"ratio              {ours / theirs:6.2f}")
    return int(ours >= LIMIT_MILLISECONDS or memory >= LIMIT_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
