#!/usr/bin/env python3
"""Takes each configuration to its limits, with programs that need too much time or memory.

The exit status is 1 if one overruns --timeout by 0.2 s, or ends without an answer.
"""

import sys
from pathlib import Path

from measure import verify
from result_files import argument_parser
from verdicts import CONFIGS

HEAD = """void *malloc(unsigned long); unsigned long __VERIFIER_nondet_ulong(void);
void reach_error(void); int pthread_create(unsigned long *, void *, void *(*)(void *), void *);
#define ANY __VERIFIER_nondet_ulong()
"""
HARD = {
    "factors": """int main(void) { unsigned long a = ANY, b = ANY;
        if (a > 1 && b > 1 && (unsigned __int128)a * b == 18446744073709551557ul) reach_error(); }""",
    "tree": """struct tree { struct tree *side[2]; unsigned long size; };
        int main(void) { struct tree *root = 0, **at; unsigned long count = 0;
        while (ANY) {
            for (at = &root; *at; at = ANY ? &(*at)->side[0] : &(*at)->side[1]) (*at)->size++;
            *at = malloc(sizeof **at); **at = (struct tree){.size = 1}; count += 3;
            if (root->size * root->size * 9 != count * count) reach_error(); } }""",
    "long run": """int main(void) { unsigned long x = 1;
        for (;;) if ((x = x * 6364136223846793005ul + 1442695040888963407ul) == 7) reach_error(); }""",
    "threads": """unsigned long x = 1, t;
        void *stir(void *unused) { for (;;) if ((x = x * x + 5) == 123456789) reach_error(); }
        int main(void) { for (int i = 0; i < 6; i++) pthread_create(&t, 0, stir, 0); }""",
}
GREEDY = {
    "frames": """unsigned long dive(unsigned long x) { char page[4000] = {1};
        if (x == 42) reach_error();
        return page[x % 4000] + dive((x ^ x >> 29) * 6364136223846793005 + 1); }
        int main(void) { return dive(1); }""",
    "blocks": """int main(void) { void **last = 0, **next;
        for (unsigned long x = 1; x != 42; x = (x ^ x >> 29) * 6364136223846793005 + 1, last = next) {
            next = malloc(2000); next[0] = next[1 + x % 200] = last; }
        reach_error(); }""",
    "formula": """int main(void) { unsigned long x = ANY, y = ANY | 1;
        for (int i = 0; i < 3000; i++) x = x / y + x * x;
        if (x == 42 && y == 99 * x * x + 1) reach_error(); }""",
}
ANSWERS = ("TRUE", "FALSE", "UNKNOWN")


def keeps_time(heapmark: Path, config: str, seconds: float) -> bool:
    options = ["-p", "unreach-call", f"--config={config}", f"--timeout={seconds}"]
    runs = [verify(heapmark, HEAD + text, *options) for text in HARD.values()]
    overruns = [run.seconds - seconds for run in runs]
    cells = (f"{overrun:10.3f}" if overrun > 0 else f"{'early':>10}" for overrun in overruns)
    print(f"{config:16}{''.join(cells)}")
    return max(overruns) < 0.2 and all(run.answer.startswith(ANSWERS) for run in runs)


def keeps_memory(heapmark: Path, config: str, seconds: float) -> bool:
    options = ["-p", "unreach-call", f"--config={config}", f"--timeout={seconds}"]
    runs = [verify(heapmark, HEAD + text, *options, memory="100MB") for text in GREEDY.values()]
    print(f"{config:16}" + "".join(f"{run.megabytes:4.0f} MB {run.answer[:24]:25}" for run in runs))
    return all(run.answer.startswith(ANSWERS) for run in runs)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--timeout", type=float, default=2, help="CPU seconds [default: 2]")
    arguments = parser.parse_args()
    print(f"{'Overrun (s)':16}" + "".join(f"{name:>10}" for name in HARD))
    passes = [keeps_time(arguments.heapmark, config, arguments.timeout) for config in CONFIGS]
    print(f"\n{'In 100 MB':17}" + "".join(f"{name:33}" for name in GREEDY))
    passes += [keeps_memory(arguments.heapmark, config, arguments.timeout) for config in CONFIGS]
    return int(not all(passes))


if __name__ == "__main__":
    sys.exit(main())
