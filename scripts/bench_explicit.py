#!/usr/bin/env python3
"""Measures the explicit-state search on the RERS 2018 problems of sv-benchmarks.

violations   what one run finds of each problem's 100 numbered properties; fails on a wrong one
speed        input steps per second beside the program compiled by gcc -O1, and the store's size
sharing      one run for the 100 properties of Problem10 beside 100 single runs
threads      steps per second of wall time with one thread and with every core
"""

import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from result_files import ROOT, add_sv_benchmarks, argument_parser

MEMORY_BYTES = 8_000_000_000
NUMBERED = re.compile(r"(unreach-call-\d+)\.prp\s+expected_verdict: (\w+)")

Result = dict[str, Any]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


@dataclass(frozen=True)
class Bench:
    heapmark: Path
    folder: Path
    seconds: float
    config: str

    def labels(self, problem: int) -> dict[str, str]:
        found = NUMBERED.findall((self.folder / f"Problem{problem}.yml").read_text())
        return {name: label.upper() for name, label in found}

    def verify(self, problem: int, names: list[str], threads: int = 1) -> list[Result]:
        command: list[str | Path] = [self.heapmark, "verify", "--json", "--stats"]
        command += [f"--config={self.config}", f"--timeout={self.seconds}", f"--threads={threads}"]
        command += [f"--property={self.folder}/properties/{name}.prp" for name in names]
        command += ["--data-model=ILP32", self.folder / f"Problem{problem}.c"]
        done = subprocess.run(command, stdout=subprocess.PIPE, preexec_fn=limit_memory, check=False)
        results: list[Result] = json.loads(done.stdout)["results"]
        return results

    def verify_all(self, problem: int, threads: int = 1) -> list[Result]:
        return self.verify(problem, list(self.labels(problem)), threads)


def moment(result: Result) -> float:
    return float(result["stats"]["CPU seconds"])


def final_stats(results: list[Result]) -> dict[str, float]:
    with_counts = [result for result in results if "explicit states" in result["stats"]]
    stats: dict[str, float] = max(with_counts, key=moment)["stats"]
    return stats


def steps(stats: dict[str, float]) -> float:
    return stats["explicit steps breadth-first"] + stats["explicit steps in walks"]


def violations(bench: Bench) -> int:
    print("problem  labelled  FALSE  TRUE  wrong  last FALSE (s)  CPU (s)  peak (MB)")
    all_wrong = 0
    for problem in range(10, 15):
        labels, results = bench.labels(problem), bench.verify_all(problem)
        found = [result for result in results if result["verdict"] == "FALSE"]
        proved = sum(result["verdict"] == "TRUE" for result in results)
        wrong = sum(
            each["verdict"] not in ("UNKNOWN", labels[each["property"]]) for each in results
        )
        all_wrong += wrong
        stats = final_stats(results)
        print(
            f"{problem:7} {list(labels.values()).count('FALSE'):9} {len(found):6} {proved:5}"
            f" {wrong:6} {max(map(moment, found), default=0):15.2f} {stats['CPU seconds']:8.2f}"
            f" {stats['peak memory in MB']:10.0f}",
            flush=True,
        )
    return int(all_wrong > 0)


def beside_native(bench: Bench, problem: int) -> tuple[list[float], dict[str, float]]:
    """The native steps per second in runs that go on during a search, and what that has counted."""
    source = bench.folder / f"Problem{problem}.c"
    inputs = re.findall(r"int inputs\[\] = \{(.*?)\}", source.read_text())[0].count(",") + 1
    with tempfile.TemporaryDirectory() as directory:
        program, binary = Path(directory, "program.o"), Path(directory, "native")
        gcc: list[str | Path] = ["gcc", "-O1", "-w"]
        subprocess.run([*gcc, "-Dmain=program", "-c", source, "-o", program], check=True)
        subprocess.run([*gcc, ROOT / "scripts/random_steps.c", program, "-o", binary], check=True)
        with ThreadPoolExecutor(1) as pool:
            search, rates = pool.submit(bench.verify_all, problem), list[float]()
            while not (rates and search.done()):
                rates.append(float(subprocess.check_output([binary, str(inputs)])))
        return rates, final_stats(search.result())


def speed(bench: Bench) -> int:
    """The times are those of the search alone, without the front end. Both programs take turns on
    one core, since a shared machine's speed changes from second to second."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("problem  input steps by   per second  gcc's ratio")
    for problem in (11, 13):
        runs, stats = beside_native(bench, problem)
        native = statistics.harmonic_mean(runs)
        wide, deep = stats["explicit seconds breadth-first"], stats["explicit seconds in walks"]
        rates = {
            "gcc -O1": native,
            "the search": steps(stats) / (wide + deep),
            "  walks": stats["explicit steps in walks"] / deep,
            "  breadth-first": stats["explicit steps breadth-first"] / wide,
        }
        for name, rate in rates.items():
            print(f"{problem:7}  {name:15} {rate:11,.0f} {native / rate:12.1f}")
        states, size = stats["explicit states"], stats["explicit bytes of states"]
        print(
            f"{problem:7}  {states:,} states, {states / wide:,.0f} per second breadth-first,"
            f" {size / states:.1f} bytes each; gcc's runs: {min(runs):,.0f} to {max(runs):,.0f}",
            flush=True,
        )
    return 0


def sharing(bench: Bench) -> int:
    start = cpu_seconds()
    together = {each["property"]: each["verdict"] for each in bench.verify_all(10)}
    middle = cpu_seconds()
    alone = {name: bench.verify(10, [name])[0]["verdict"] for name in bench.labels(10)}
    one, hundred = middle - start, cpu_seconds() - middle
    print(f"one run {one:.3f} s, 100 single runs {hundred:.3f} s, ratio {hundred / one:.0f}")
    return int(not together == alone == bench.labels(10))


def threads(bench: Bench) -> int:
    rates = []
    for count in (1, len(os.sched_getaffinity(0))):
        start = time.monotonic()
        done = steps(final_stats(bench.verify_all(11, count)))
        rates.append(done / (time.monotonic() - start))
        print(f"--threads {count}: {rates[-1]:,.0f} steps per second of wall time", flush=True)
    print(f"ratio {rates[1] / rates[0]:.2f}")
    return 0


BENCHMARKS: dict[str, Callable[[Bench], int]] = {
    benchmark.__name__: benchmark for benchmark in (violations, speed, sharing, threads)
}


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("--seconds", type=float, default=60, help="CPU time for each run")
    parser.add_argument("--config", default="explicit")
    add_sv_benchmarks(parser)
    arguments = parser.parse_args()
    folder = arguments.sv_benchmarks / "c/eca-rers2018"
    if not folder.is_dir():
        parser.error(f"{folder} is missing: give --sv-benchmarks")
    bench = Bench(arguments.heapmark, folder, arguments.seconds, arguments.config)
    return BENCHMARKS[arguments.benchmark](bench)


if __name__ == "__main__":
    sys.exit(main())
