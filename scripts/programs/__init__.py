"""Seeded families of C programs, for the hunt for wrong answers."""

from collections.abc import Callable

from .arithmetic import arithmetic_program
from .arrays import array_program, counter_program, string_program
from .late import late_program
from .lists import COUNTING, RECURSION, RESHAPING, Design, ListProgram
from .mutants import Program
from .text import text_program
from .threads import threaded_program

# Each takes a seed, and the name of a mutation or None.
FAMILIES: dict[str, Callable[[int, str | None], Program]] = {
    "list": lambda seed, mutation: ListProgram(Design.from_seed(seed, RESHAPING), mutation),
    "counted": lambda seed, mutation: ListProgram(Design.from_seed(seed, COUNTING), mutation),
    "recursive": lambda seed, mutation: ListProgram(Design.from_seed(seed, RECURSION), mutation),
    "array": array_program,
    "string": string_program,
    "text": text_program,
    "late": late_program,
    "counter": counter_program,
    "arithmetic": arithmetic_program,
    "threads": threaded_program,
}
