"""Writes C programs whose pointers change in a few laps of a long loop, and are tested much later.

No unwinding gets that far, so only an invariant can decide them. The generator runs a short
version of the loop to learn the truth.
"""

import random
from dataclasses import dataclass

from .mutants import Program

TARGETS = ["first", "first + 1", "second", "second + 1", "NULL"]
HOMES = ["p", "q", "kept", "block->at", "other->at", "mixed.at", "row[0]", "row[one]"]
NOISE = ["count++", "counts[1] = i", "counts[i & 1] = i", "bytes[1] = i", "bytes[i & 3] = i"]
# Laps between events, in the program and in its short version. Any cycle of values divides both.
GAP, SHORT_GAP = 24_000, 24
LAST_GAP = 4

GLOBALS = """
    char first[2], second[2], *kept;
    struct cursor { char *at; };
    union { char *at; int number; } mixed;"""


@dataclass
class Move:
    home: str
    source: str
    # The lap, in gaps and laps beyond them, or else the laps' parity.
    lap: tuple[int, int] | None
    parity: int | None

    def is_due(self, i: int) -> bool:
        if self.lap:
            return i == self.lap[0] * SHORT_GAP + self.lap[1]
        return self.parity in (None, i % 2)

    def code(self) -> str:
        move = f"{self.home} = {self.source};"
        if self.lap:
            return f"if (i == {self.lap[0] * GAP + self.lap[1]}) {move}"
        return move if self.parity is None else f"if (i % 2 == {self.parity}) {move}"


def _move(chance: random.Random, homes: list[str]) -> Move:
    home = chance.choice(homes)
    if chance.random() < 0.55:
        lap = (chance.choice([0, 0, 1, 2]), chance.choice([0, 0, 1, 2]))
        return Move(home, chance.choice(TARGETS), lap, None)
    return Move(home, chance.choice(homes * 3 + TARGETS), None, chance.choice([None, None, 0, 1]))


def _outcome(start: dict[str, str], moves: list[Move]) -> dict[str, str]:
    values = dict(start)
    for i in range(LAST_GAP * SHORT_GAP):
        for move in moves:
            if move.is_due(i):
                values[move.home] = values.get(move.source, move.source)
    return values


def late_program(seed: int, mutation: str | None) -> Program:
    """The mutant denies the value that one pointer has in the last lap."""
    p, chance = Program(mutation), random.Random(seed)
    p.property = chance.choice(["valid-memsafety", "unreach-call"])
    p.is_unsafe = mutation is not None
    homes = chance.sample(HOMES, chance.randint(2, 3))
    start = {home: chance.choice(TARGETS[:3]) for home in homes}
    moves = [_move(chance, homes) for _ in range(chance.randint(2, 5))]
    home, value = chance.choice(list(_outcome(start, moves).items()))
    test = f"{home} {p.site('denies-pointer', '!=', '==')} {value}"
    body = [move.code() for move in moves] + [f"{each};" for each in chance.sample(NOISE, 2)]
    fault = "reach_error();" if p.property == "unreach-call" else "first[1 + one] = 0;"
    main = f"""
        int main(void) {{
            char *p, *q, *row[2], spare[4];
            int one = 1, numbers[2];
            unsigned count = 0;
            struct cursor cursors[2], *block = cursors, *other = cursors + 1;
            int *counts = numbers;
            char *bytes = spare;
            {_on_heap(p.property)}
            {" ".join(f"{home} = {value};" for home, value in start.items())}
            for (unsigned i = 0; __VERIFIER_nondet_bool(); i += i <= {LAST_GAP * GAP}) {{
                if (i == {LAST_GAP * GAP} && {test}) {fault}
                {" ".join(body)}
            }}
            return 0;
        }}"""
    p.write("pointers that change late", [GLOBALS, main])
    return p


def _on_heap(property_name: str) -> str:
    """Induction does not apply to lost blocks, so only the other programs use the heap."""
    names = ["block", "other", "counts", "bytes"] if property_name == "unreach-call" else []
    return " ".join(f"{name} = malloc(8);" for name in names)
