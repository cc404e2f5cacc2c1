#!/usr/bin/env python3
"""Uses the competition's ZIP as the competition does, and holds `heapmark run` against that.

It unpacks the archive and runs its smoke test. Then the real BenchExec, with the installed
tool-info module, and the archive's own `heapmark run` each execute a definition; and then each has
`heapmark validate` check the witnesses of BenchExec's runs. It fails where their statuses differ,
unless one timed out and the other needed over half of the limit, and on any status of an error.

    pip install ./tool-info
    scripts/check_entry.py target/heapmark.zip benchmark-defs/demo.xml
    scripts/check_entry.py target/heapmark.zip benchmark-defs/core.xml -r default -t '*-Heap'

Other arguments, such as -r, -t, -T and -N, go to both programs. BenchExec needs cgroups.
"""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from result_files import ROOT, Run, add_sv_benchmarks, read_all

PATH_TAGS = {"include", "includesfile", "exclude", "excludesfile", "propertyfile", "requiredfiles"}
# Base names are not unique, and a task may be in several sets.
RUN_FOLDER = "run-${rundefinition_name}/${taskdef_path_abs}/${taskdef_name}"


def require_module() -> None:
    spec = importlib.util.find_spec("benchexec.tools.heapmark")
    source = ROOT / "tool-info/heapmark.py"
    if not spec or Path(str(spec.origin)).read_text() != source.read_text():
        sys.exit(f"BenchExec lacks this module: {sys.executable} -m pip install {source.parent}")


def unpack(archive: Path, folder: Path) -> Path:
    """Gives the archive's one folder."""
    with zipfile.ZipFile(archive) as entries:
        for entry in entries.infolist():
            os.chmod(entries.extract(entry, folder), entry.external_attr >> 16 & 0o777)
    tool, *others = folder.iterdir()
    if others:
        sys.exit(f"{archive} holds more than one folder")
    return tool


def anchored(definition: Path, sv_benchmarks: Path) -> ElementTree.Element:
    """The definition with absolute paths, so that it can be written anywhere."""
    root = ElementTree.parse(definition).getroot()
    for element in root.iter():
        if element.tag in PATH_TAGS and element.text:
            _, is_shared, rest = element.text.strip().partition("sv-benchmarks/")
            path = sv_benchmarks / rest if is_shared else definition.parent / element.text.strip()
            element.text = os.path.normpath(path)
    return root


def add_option(root: ElementTree.Element, name: str, witnesses: Path, file: str = "") -> None:
    """Gives each run an option that names its own folder of witnesses, or a file in it."""
    for number, tasks in enumerate(root.iter("tasks")):
        option = ElementTree.SubElement(tasks, "option", name=name)
        option.text = f"{witnesses}/{number}/{RUN_FOLDER}/{file}"


def keep_witnessed(root: ElementTree.Element, witnesses: Path, file: str) -> bool:
    """Leaves in each task set the tasks that have this witness, and says whether there is any."""
    for number, tasks in enumerate(list(root.iter("tasks"))):
        for element in [child for child in tasks if child.tag.startswith("include")]:
            tasks.remove(element)
        # A task must have it in every run definition. Beneath theirs, folders mirror the tasks.
        found = [
            {Path("/", witness.parent.relative_to(runs)) for witness in runs.rglob(file)}
            for runs in witnesses.glob(f"{number}/*")
        ]
        for task in sorted(set.intersection(*found) if found else []):
            ElementTree.SubElement(tasks, "include").text = str(task)
    return root.find(".//include") is not None


class Entry:
    """The unpacked archive, and the folder of all that is done with it."""

    def __init__(self, archive: Path, folder: Path, inputs: list[Path], flags: list[str]) -> None:
        self.folder, self.inputs, self.flags = folder, inputs, flags
        self.tool = unpack(archive, folder / "archive")

    def execute(self, name: str, root: ElementTree.Element, writable: Path) -> list[Run]:
        """Has BenchExec, or else `heapmark run`, execute a definition in the tool's folder."""
        definition, output = self.folder / f"{name}.xml", self.folder / name
        ElementTree.ElementTree(root).write(definition)
        is_theirs = name.startswith("benchexec")
        program = (
            [sys.executable, "-m", "benchexec.benchexec"] if is_theirs else ["bin/heapmark", "run"]
        )
        flags = ["--tool-directory", ".", "--results-per-rundefinition", "-o", f"{output}/"]
        if "--no-container" not in self.flags:
            writable.mkdir(exist_ok=True)
            # BenchExec loads the module in the container too, and hides /tmp.
            readable = {Path("/"), Path(sys.prefix), ROOT, *filter(Path.exists, self.inputs)}
            flags += [f"--read-only-dir={folder}" for folder in readable]
            flags += ["--full-access-dir", str(writable)]
        command = [*program, str(definition), *flags, *self.flags]
        with open(self.folder / f"{name}.log", "w") as log:
            ended = subprocess.run(command, cwd=self.tool, stdout=log, stderr=log, check=False)
        if ended.returncode != 0:
            sys.exit(f"{name} failed:\n{Path(log.name).read_text()[-2000:]}")
        return read_all(output)


def agree(title: str, theirs: list[Run], ours: list[Run]) -> bool:
    """Prints how two executions of one definition compare."""

    def key(run: Run) -> tuple[str, str | None]:
        return run.attributes["name"], run.attributes.get("properties")

    if not theirs or list(map(key, theirs)) != list(map(key, ours)):
        print(f"{title}: BenchExec has {len(theirs)} runs, and heapmark run {len(ours)} others")
        return False
    kinds: Counter[str] = Counter()
    for pair in zip(theirs, ours):
        statuses = [run.values["status"] for run in pair]
        timed_out = [status.startswith("TIMEOUT") for status in statuses]
        seconds = [run.number("cputime") for run in pair]
        if any(
            run.values["category"] == "error" and not status.startswith(("TIMEOUT", "OUT OF"))
            for run, status in zip(pair, statuses)
        ):
            kind = "ERROR"
        elif len({(run.values["status"], run.values["category"]) for run in pair}) == 1:
            kind = "same"
        else:
            is_close = any(timed_out) and min(seconds) > max(seconds) / 2
            kind = "near the time limit" if is_close else "DIFFERENT"
        kinds[kind] += 1
        if kind != "same":
            both = " and ".join(f"{s} ({t:.1f} s)" for s, t in zip(statuses, seconds))
            print(f"  {kind}: {pair[0].attributes['name']}: {both}")
    categories = Counter(run.values["category"] for run in theirs)
    counts = [", ".join(f"{n} {word}" for word, n in c.most_common()) for c in (kinds, categories)]
    print(f"{title}: {len(theirs)} runs, {counts[0]}; under BenchExec {counts[1]}", flush=True)
    return not kinds["DIFFERENT"] and not kinds["ERROR"]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("archive", type=Path)
    parser.add_argument("definition", type=Path)
    add_sv_benchmarks(parser)
    parser.add_argument("--no-validation", action="store_true", help="only the verifier's runs")
    arguments, flags = parser.parse_known_args()
    require_module()

    (ROOT / "results").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="entry-", dir=ROOT / "results"))
    file, sv_benchmarks = arguments.definition.resolve(), arguments.sv_benchmarks.resolve()
    entry = Entry(arguments.archive, folder, [file.parent, sv_benchmarks], flags)
    subprocess.run(["./smoketest.sh"], cwd=entry.tool, stdout=subprocess.DEVNULL, check=True)

    sides, runs = ["benchexec", "heapmark"], []
    for side in sides:
        root, witnesses = anchored(file, sv_benchmarks), folder / f"{side}-witnesses"
        add_option(root, "--witness-dir", witnesses)
        runs.append(entry.execute(side, root, witnesses))
    agreed = agree("verify", *runs)
    has_alarms = any(run.values["status"].startswith("false") for run in runs[0])

    witnesses = folder / "benchexec-witnesses"
    for name in [] if arguments.no_validation else ["witness.yml", "witness.graphml"]:
        root = anchored(file, sv_benchmarks)
        if keep_witnessed(root, witnesses, name):
            add_option(root, "--witness", witnesses, name)
            runs = [entry.execute(f"{side}-{name}", root, witnesses) for side in sides]
            agreed &= agree(f"validate {name}", *runs)
        else:
            print(f"validate {name}: there is none")
            # GraphML covers every violation.
            agreed &= not (has_alarms and name.endswith("graphml"))
    shutil.rmtree(folder / "archive")
    print(f"Results and logs are in {folder}")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
