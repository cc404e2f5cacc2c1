"""Rewrites a preprocessed, generated program so that it looks different and means the same."""

import random
import re
from collections.abc import Iterator

KEYWORDS = """break case char const continue default do double else enum extern float for goto if
    int long return short signed sizeof static struct switch typedef union unsigned void volatile
    while main"""
NAME = re.compile(r"""(?<![\w'"])[a-zA-Z]\w*(?![\w'"])""")
DEAD_CODE = [
    "if (never_set) reach_error();",
    "if (never_set > 3) free(&never_set);",
    "{ unsigned never_read = 3; never_read *= 7; }",
    "while (never_set) never_set = __VERIFIER_nondet_uchar();",
    "if (0) malloc(1);",
]


def disguise(text: str, chance: random.Random) -> str:
    """Reorders fields and functions, adds dead code, and lets the identifiers swap names."""

    def shuffle_fields(match: re.Match[str]) -> str:
        fields = re.findall(r"[^;]+;", match[2])
        return f"{match[1]}{''.join(chance.sample(fields, len(fields)))} }}"

    def add_dead_code(match: re.Match[str]) -> str:
        return f"{match[0]} {chance.choice(DEAD_CODE)}" if chance.random() < 0.2 else match[0]

    text = re.sub(r"(struct \w+ \{)([^{}]*)\}", shuffle_fields, text)
    declarations, functions = ["static int never_set;"], []
    for item in _top_level(text):
        is_function = item.endswith("}")
        declarations.append(item[: item.index("{")] + ";" if is_function else item)
        functions += [re.sub(r"\) \{", add_dead_code, item)] * is_function
    chance.shuffle(functions)
    text = "\n".join([*declarations, *functions, ""])

    outside = re.findall(r"extern [^(]*?(\w+)\(", text)
    names = sorted(set(NAME.findall(text)) - {*KEYWORDS.split(), *outside})
    others = dict(zip(names, chance.sample(names, len(names)), strict=True))
    return NAME.sub(lambda match: others.get(match[0], match[0]), text)


def _top_level(text: str) -> Iterator[str]:
    """The declarations and the definitions of functions."""
    depth, start, in_function = 0, 0, False
    for match in re.finditer(r"\)\s*\{|[{};]", text):
        in_function |= depth == 0 and match[0].startswith(")")
        depth += {"{": 1, "}": -1, ";": 0}[match[0][-1]]
        if depth == 0 and (in_function or match[0] == ";"):
            yield text[start : match.end()].strip()
            start, in_function = match.end(), False
