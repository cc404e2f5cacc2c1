"""What one `heapmark verify` takes, as the kernel counts it."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, order=True)
class Usage:
    seconds: float
    megabytes: float
    answer: str


def verify(heapmark: Path, text: str, *options: str, memory: str = "8GB") -> Usage:
    """Verifies a preprocessed program under `heapmark exec`."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.i").write_text(text)
        command = [str(heapmark), "exec", "--no-container", f"--memlimit={memory}", "--"]
        command += [str(heapmark), "verify", *options]
        output = subprocess.check_output([*command, "program.i"], cwd=folder, text=True)
        answer = Path(folder, "output.log").read_text().splitlines()[-1]
    values = dict(line.split("=", 1) for line in output.splitlines())
    seconds, size = float(values["cputime"].rstrip("s")), int(values["memory"].rstrip("B"))
    return Usage(seconds, size / 1e6, answer.removeprefix("Verification result: "))
