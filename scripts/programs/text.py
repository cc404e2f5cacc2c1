"""Writes C programs in which the C library has to find something deep in unknown text."""

import random
import string

from .mutants import Program, when

LIBRARY = """
    extern int strcmp(const char *left, const char *right);
    extern int strncmp(const char *left, const char *right, size_t limit);
    extern int strcasecmp(const char *left, const char *right);
    extern int memcmp(const void *left, const void *right, size_t size);
    extern char *strchr(const char *text, int character);
    extern char *strrchr(const char *text, int character);
    extern void *memchr(const void *text, int character, size_t size);
    extern char *strstr(const char *text, const char *part);
    extern char *strpbrk(const char *text, const char *set);
    extern char *strtok(char *text, const char *set);
    extern size_t strspn(const char *text, const char *set);
    extern size_t strcspn(const char *text, const char *set);
    extern long strtol(const char *text, char **end, int base);"""


def _match(chance: random.Random, depth: int) -> str:
    """A condition that holds of some `line`, which takes `depth` characters to tell."""
    word = "".join(chance.choices(string.ascii_lowercase, k=depth))
    return chance.choice(
        [
            f'strcmp(line, "{word}") == 0',
            f'strcasecmp(line, "{word}") == 0',
            f'strncmp(line, "{word}", {depth}) == 0',
            f'memcmp(line, "{word}", {depth}) == 0',
            f"strchr(line, '=') == line + {depth}",
            f"strrchr(line, '=') == line + {depth}",
            f"memchr(line, '=', sizeof line) == line + {depth}",
            f'strstr(line, "ab") == line + {depth}',
            f'strpbrk(line, "+-") == line + {depth}',
            f'strtok(line, "+") == line + {depth}',
            f'strspn(line, "ab") == {depth}',
            f'strcspn(line, "ab") == {depth}',
            f"strlen(line) == {depth}",
            f"strtol(line, NULL, 2) == {2 ** min(depth, 20) - 1}",
        ]
    )


def text_program(seed: int, mutation: str | None) -> Program:
    """Reads lines, and acts on those that match. Each mutant goes wrong on a match."""
    p, chance = Program(mutation), random.Random(seed)
    p.property = chance.choice(["valid-memsafety", "unreach-call", "no-overflow"])
    p.is_unsafe = mutation is not None
    depth, repeats = chance.choice([2, 4, 7, 12, 18, 30]), chance.random() < 0.5
    size = depth + chance.randint(3, 6)
    late = p.site("second-match-goes-too-far", "", "+ (matches > 1)") if repeats else ""
    level = f"{p.site('match-goes-too-far', '3', '4')} {late}"
    use = {
        "valid-memsafety": "char seen[4]; seen[level] = 1;",
        "unreach-call": "if (level > 3) reach_error();",
        "no-overflow": "level += 2147483644;",
    }[p.property]
    main = f"""
        int main(void) {{
            char line[{size}];
            unsigned matches = 0;
            {"while" if repeats else "if"} (__VERIFIER_nondet_bool()) {{
                for (int i = 0; i < {size - 1}; i++) line[i] = __VERIFIER_nondet_uchar();
                line[{size - 1}] = 0;
                int level = {_match(chance, depth)} ? (matches++, {level}) : 0;
                {use}
            }}
            return 0;
        }}"""
    p.write(f"text of depth {depth}{when(repeats, ', line after line')}", [LIBRARY, main])
    return p
