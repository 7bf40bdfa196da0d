"""Workers are kept between calls, and still run what the caller holds at the time."""

import subprocess
import sys
from textwrap import dedent

import pytest

pytestmark = pytest.mark.slow

OPENING = """
import importlib, os, sys
from pathlib import Path
import numpy as np
from ratecheck import measure_rate

sys.dont_write_bytecode = True

def value(run):
    return float(measure_rate(run, {"n": [2, 3]}, runs=1, jobs=1, fresh=True).data.value[0])
"""


@pytest.fixture
def printed(tmp_path):
    def run(script):
        (tmp_path / "main.py").write_text(OPENING + dedent(script))
        done = subprocess.run(
            [sys.executable, "main.py"], cwd=tmp_path, capture_output=True, text=True, timeout=300
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run


def test_a_second_call_has_the_same_worker_unless_that_holds_a_process(printed):
    script = """
        import subprocess

        def worker(n):
            with open("workers", "a") as file:
                print(os.getpid(), file=file)
            return 1

        def first_worker(run):
            Path("workers").write_text("")
            value(run)
            return Path("workers").read_text().split()[0]

        def starts_one(n):
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
            return worker(n)

        pids = [first_worker(run) for run in (worker, lambda n: worker(n), starts_one, worker)]
        print(*(pid == pids[0] for pid in pids))
    """
    assert printed(script) == ["True", "True", "True", "False"]


CHANGES = {
    "a global": """
        scale = 1
        def run(n): return scale
        print(value(run)); scale = 2; print(value(run))
    """,
    "a reloaded module": """
        Path("mine.py").write_text("def run(n): return 1"); import mine
        print(value(mine.run))
        Path("mine.py").write_text("def run(n): return 2"); importlib.reload(mine)
        print(value(mine.run))
    """,
    "an attribute that is set and set back": """
        Path("mine.py").write_text("K = 1\\ndef run(n): return K"); import mine
        mine.K = 3; assert value(mine.run) == 3
        mine.K = 1; print(value(mine.run)); mine.K = 2; print(value(mine.run))
    """,
    "a module that only the workers import": """
        def run(n):
            import mine
            return mine.K
        for k in (1, 2):
            Path("mine.py").write_text(f"K = {k}"); print(value(run))
    """,
    "a file that the workers remember": """
        from functools import cache
        read = cache(lambda: int(Path("data").read_text()))
        for k in (1, 2):
            Path("data").write_text(str(k)); print(value(lambda n: read()))
    """,
    "the environment": """
        for k in "12":
            os.environ["K"] = k; print(value(lambda n: int(os.environ["K"])))
    """,
    "the folder": """
        for k in "12":
            os.mkdir(k); os.chdir(k); print(value(lambda n: int(Path.cwd().name)))
    """,
    "a setting": """
        import decimal
        for k in (1, 2):
            decimal.getcontext().prec = k; print(value(lambda n: decimal.getcontext().prec))
    """,
    "what an earlier run left in a library": """
        def spoils(n):
            np.set_printoptions(precision=1)
            return 1
        print(value(spoils)); print(value(lambda n: np.get_printoptions()["precision"] / 4))
    """,
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_next_call_sees_a_change_of(change, printed):
    assert printed(CHANGES[change]) == ["1.0", "2.0"]


def test_a_thread_that_a_run_left_does_not_hold_up_the_exit(printed):
    script = """
        import threading
        print(value(lambda n: threading.Thread(target=threading.Event().wait).start() or 1))
    """
    assert printed(script) == ["1.0"]
