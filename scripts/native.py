"""Finds violations without heapmark: by running a program under gcc's sanitisers.

A violation that a run shows is real. That none shows proves nothing.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

from result_files import ROOT

# The sanitiser reports these, but they violate nothing.
EXHAUSTION = "stack-overflow|allocator is out of memory|requested allocation size|calloc parameters"
# What each property's violations look like on standard error. The first match counts.
SIGNS = {
    "valid-memsafety": {
        "valid-free": r"AddressSanitizer: attempting (double-)?free|SEGV(?s:.*) in \w*free\b",
        "valid-memtrack": r"LeakSanitizer: detected",
        "valid-deref": rf"ERROR: AddressSanitizer(?!: ({EXHAUSTION}))",
    },
    "valid-memcleanup": {"valid-memcleanup": r"LeakSanitizer: detected"},
    "no-overflow": {"no-overflow": r"runtime error: .* cannot be represented"},
    "unreach-call": {"unreach-call": r"reach_error was called|reach_error: Assertion"},
    "assertions": {"unreach-call": r"reach_error was called|Assertion .* failed"},
}


@dataclass(frozen=True)
class Inputs:
    """The input of one run; native_inputs.c says what `ones` and `seed` mean."""

    ones: int
    seed: int
    stdin: str = ""
    arguments: tuple[str, ...] = ()


def find_violation(
    source: Path, property_name: str, inputs: Iterable[Inputs], data_model: str = "LP64"
) -> str | None:
    """The violation in the first run that has one."""
    with tempfile.TemporaryDirectory() as folder:
        executable = Path(folder) / "program"
        _compile(source, executable, property_name, data_model)
        for one in inputs:
            errors = _run(executable, property_name, one)
            for violation, sign in SIGNS[property_name].items():
                if re.search(sign, errors):
                    return violation
    return None


def _compile(source: Path, executable: Path, property_name: str, data_model: str) -> None:
    sanitiser = "signed-integer-overflow" if property_name == "no-overflow" else "address"
    flags = ["-w", "-fno-builtin", f"-fsanitize={sanitiser}", f"-I{ROOT}/src/frontend/headers"]
    flags += ["-fwrapv"] * (property_name != "no-overflow")
    flags.append("-m32" if data_model == "ILP32" else "-m64")
    inputs = _inputs_object(flags[-1])
    subprocess.run(["gcc", *flags, source, inputs.name, "-o", executable], check=True)


@cache
def _inputs_object(bits: str) -> IO[bytes]:
    """native_inputs.c, compiled. The file lasts as long as the process."""
    file = tempfile.NamedTemporaryFile(suffix=".o")  # noqa: SIM115
    source = ROOT / "scripts/native_inputs.c"
    subprocess.run(["gcc", "-c", bits, source, "-o", file.name], check=True)
    return file


def _run(executable: Path, property_name: str, inputs: Inputs) -> str:
    roots = "use_globals=0:use_stacks=0" if property_name == "valid-memcleanup" else ""
    environment = {
        "PATH": os.defpath,
        "INPUTS": f"{inputs.ones} {inputs.seed}",
        "ASAN_OPTIONS": "detect_stack_use_after_return=1",
        "LSAN_OPTIONS": roots,
    }
    command = [str(executable), *inputs.arguments]
    stdin = inputs.stdin.encode()
    run = subprocess.run(command, input=stdin, env=environment, capture_output=True, check=False)
    return run.stderr.decode(errors="replace")
