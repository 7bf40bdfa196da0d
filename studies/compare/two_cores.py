import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .pair import Pair


def wall_seconds(jobs: int) -> float:
    with tempfile.TemporaryDirectory() as out:
        command = [Path(sys.executable).with_name("ratecheck"), "verify", "--fresh", "--out", out]
        started = time.perf_counter()
        subprocess.run([*command, "--jobs", str(jobs)], capture_output=True, check=True)
        return time.perf_counter() - started


def quick_profile() -> tuple[float, float]:
    """Run `make verify` first, or the two cores' time includes compiling."""
    return wall_seconds(2), wall_seconds(1)


PAIRS = [
    Pair("The quick profile and its report, on two cores", "one core", 1.8, quick_profile, "run")
]
