"""What users wait for around the kernels. Some rows are beside the first release."""

import resource
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.timing import cpu_seconds
from ratecheck import measure_rate
from ratecheck.algorithms import Sphere
from ratecheck.harness.runner.trial import Trial

from .pair import Pair

FIRST_RELEASE = "afb4a1f"
OURS = Path(sys.executable).with_name("ratecheck")
STEPS = 20_000


@cache
def release(commit: str = FIRST_RELEASE) -> Path:
    """Give an earlier version's command, installed inside this environment's folder."""
    home = Path(sys.prefix, commit)
    if not (command := home / "bin/ratecheck").exists():
        with tempfile.TemporaryDirectory() as source:
            archive = subprocess.run(["git", "archive", commit], capture_output=True, check=True)
            subprocess.run(["tar", "-xC", source], input=archive.stdout, check=True)
            subprocess.run([sys.executable, "-m", "venv", home], check=True)
            subprocess.run([home / "bin/pip", "install", "--quiet", source], check=True)
    return command


def timed(command: Path, *arguments: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU in the command and its workers."""
    with tempfile.TemporaryDirectory() as out:
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        whole = [command, *arguments, "--out", out]
        subprocess.run(whole, capture_output=True, check=True)
        wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def small_run() -> tuple[float, float]:
    arguments = "run", "studies.compare.spsa:Spsa", "--problem", "sphere:d=2,noise=gaussian"
    arguments += "--budget", "100", "--runs", "8", "--fresh"
    return tuple(min(timed(each, *arguments)[1] for _ in range(4)) for each in (OURS, release()))


class Idle:
    """An algorithm that does nothing, so that only the loop around it is timed."""

    def __init__(self, bounds: object = None, seed: int = 0) -> None:
        self.x = np.array([0.3, 0.3])

    def ask(self) -> np.ndarray:
        return self.x

    recommend = ask

    def tell(self, x: np.ndarray, loss: float) -> None:
        pass


def python_loop() -> tuple[float, float]:
    def plain() -> None:
        rng, optimum, algorithm = np.random.default_rng(0), np.array([0.2, 0.5]), Idle()
        for _ in range(STEPS):
            gap = (x := algorithm.ask()) - optimum
            algorithm.tell(x, 0.4 * (gap @ gap) + 0.1 * rng.standard_normal())

    trial = Trial(Idle, lambda seed: Sphere(2, noise="gaussian", seed=seed))
    ours = cpu_seconds(
        lambda: trial(np.geomspace(10, STEPS, 17).round(), np.random.default_rng(0)), 5
    )
    return ours / STEPS, cpu_seconds(plain, 5) / STEPS


def measuring(is_path: bool, runs: int = 2000) -> tuple[float, float]:
    def millisecond(n: int, rng: np.random.Generator) -> float:
        end = time.process_time() + 1e-3
        while time.process_time() < end:
            pass
        return rng.exponential() / n

    millisecond.__module__ = "__main__"  # as in a script, so the workers need not import this file
    grid, rng, started = np.geomspace(10, 1e4, 7), np.random.default_rng(0), time.perf_counter()
    for n in [grid] * runs if is_path else np.tile(grid, runs):
        millisecond(n, rng)
    plain, started = time.perf_counter() - started, time.perf_counter()
    along = "n" if is_path else None
    measure_rate(millisecond, {"n": grid.tolist()}, "O(1/n)", along=along, runs=runs, fresh=True)
    return (time.perf_counter() - started) / runs, plain / runs


PAIRS = [
    Pair(
        "Our loop around a Python algorithm that does nothing",
        "a plain loop, with NumPy",
        1 / 1.2,
        python_loop,
        "step",
    ),
    Pair(
        "`ratecheck run`, 8 runs of 100 evaluations, CPU",
        FIRST_RELEASE,
        1 / 0.4,
        small_run,
        "command",
    ),
    *(
        Pair(
            f"`measure_rate` on two cores, 2,000 runs of {calls} of 1 ms",
            "a plain loop",
            1 / 0.7,
            partial(measuring, is_path),
            "run",
        )
        for is_path, calls in [(False, "7 calls"), (True, "one call")]
    ),
]
