"""What the scripts about benchmarks share: where things are, their tasks, and their results."""

import argparse
import bz2
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


@dataclass(frozen=True)
class Run:
    result_name: str
    attributes: dict[str, str]
    values: dict[str, str]

    def number(self, title: str) -> float:
        """A value without its unit."""
        return float(self.values[title].rstrip("sB"))


@dataclass(frozen=True)
class Task:
    files: list[Path]
    property: Path
    data_model: str


def labelled_tasks(
    name: str, verdict: str, heapmark: Path, collection: Path, category: str = "*"
) -> list[Task]:
    """The tasks of one of heapmark's definitions, or of one category, that have this label."""
    definition = ElementTree.parse(ROOT / "benchmark-defs" / name)
    for element in definition.iterfind("tasks/*"):
        element.text = (element.text or "").replace("../sv-benchmarks", str(collection.resolve()))
    for element in definition.iter("propertyfile"):
        element.set("expectedverdict", verdict)
    with tempfile.NamedTemporaryFile(suffix=".xml") as file:
        definition.write(file.name)
        planning = [
            str(heapmark),
            "run",
            "--dry-run",
            "-r",
            "default",
            "-t",
            category,
            file.name,
        ]
        plan = subprocess.check_output(planning, text=True)
    commands = [shlex.split(line.split("\t")[-1]) for line in plan.splitlines()]
    return [
        Task(
            [Path(word) for word in command[command.index("--") + 1 :]],
            Path(command[command.index("--property") + 1]),
            command[command.index("--data-model") + 1],
        )
        for command in commands
    ]


def read(file: Path) -> list[Run]:
    data = file.read_bytes()
    root = ElementTree.fromstring(bz2.decompress(data) if file.suffix == ".bz2" else data)
    return [
        Run(
            root.get("name", ""),
            run.attrib,
            {c.attrib["title"]: c.attrib["value"] for c in run},
        )
        for run in root.iter("run")
    ]


def read_all(folder: Path) -> list[Run]:
    """The runs of every result file in a folder, in the order of the files' names."""
    return [run for file in sorted(folder.glob("*.results*.xml*")) for run in read(file)]


def new_results_folder(script: str) -> Path:
    (ROOT / "results").mkdir(exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=f"{script}-", dir=ROOT / "results"))


def add_sv_benchmarks(parser: argparse.ArgumentParser) -> None:
    default = SHARED / "sv-benchmarks"
    parser.add_argument("--sv-benchmarks", type=Path, default=default, metavar="DIR")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser that has --heapmark."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--heapmark",
        type=lambda text: Path(text).resolve(),
        default=ROOT / "target/release/heapmark",
        help="the executable (default: the release build)",
    )
    return parser
