"""What runs is what the caller holds, its runs are independent, and it stops when told."""

import importlib
import os
import random
import signal
import subprocess
import sys
import time
from functools import partial
from types import MappingProxyType
from unittest import mock

import numpy as np
import psutil
import pytest

from ratecheck import check_envelope, check_rate, run_rate
from ratecheck.algorithms import FiniteDifferences, Function
from ratecheck.harness.claims import Experiment
from ratecheck.harness.runner.budget import counting
from ratecheck.harness.runner.gather import Gatherer
from ratecheck.harness.runner.signatures import Plug, draw_problem, plug_into
from ratecheck.harness.runner.store import Store
from ratecheck.harness.runner.time_limit import time_limit
from ratecheck.harness.runner.trial import Trial
from ratecheck.harness.runner.workers import Workers

# Its distance to the optimum is exactly n^-power, so the slope shows which code ran.
SOURCE = """
import os, threading
from ratecheck.algorithms import Function
problem = Function(abs, [(-1, 1)], [0])
LOCK = threading.Lock()
class Mine:
    power = 0.5
    def __init__(self, bounds, seed): self.n = 0
    def ask(self): return [0.5]
    def tell(self, x, loss): self.n += 1
    def recommend(self):
        import held_helper
        return [self.n ** -({})]
"""
N = np.geomspace(10, 1e5, 17)


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.setenv("RATECHECK_CACHE", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "held_helper.py").write_text("POWER = 0.5")

    def write(power):
        (tmp_path / "held.py").write_text(SOURCE.format(power))
        return importlib.import_module("held")

    yield write
    for name in ("held", "held_helper"):
        sys.modules.pop(name, None)


def slope(module):
    return round(run_rate(module.Mine, module.problem, 100, runs=2, jobs=1).slope, 6)


@pytest.mark.slow
def test_changed_attributes_and_edited_files_run_as_they_are_held(written):
    module = written("self.power + held_helper.POWER")
    assert slope(module) == -1
    module.Mine.power = importlib.import_module("held_helper").POWER = 0.125
    written("3")
    assert slope(module) == -0.25
    assert slope(importlib.reload(module)) == -3


def test_stored_runs_are_not_reused_after_a_change_that_nothing_watches(written, monkeypatch):
    module = written("LOCK and float(os.environ['POWER'])")
    for power in (1, 2):
        monkeypatch.setenv("POWER", str(power))
        assert slope(module) == -power


def test_a_change_that_cannot_be_sent_is_refused(written, monkeypatch):
    module = written("LOCK and self.power")
    module.Mine.power = 2
    with pytest.raises(ValueError, match="do not get the same code and data from importing held"):
        slope(module)
    monkeypatch.setattr(FiniteDifferences, "recommend", lambda self: [0, 0])
    with pytest.raises(ValueError, match=r"FiniteDifferences\.recommend was replaced"):
        run_rate(FiniteDifferences, "sphere", 100)


def test_global_generators_and_a_reused_buffer_give_independent_runs():
    buffer = np.zeros(2)

    def run(n, rng):
        buffer[:] = np.random.random(), random.random()  # noqa: NPY002
        return {"error": buffer}

    plan = Experiment(run, [1, 2], 20).plan("quick", 0)
    values = plan.make_runs(range(20)).measures["error"]
    assert len(np.unique(values)) == 40
    assert plan.make_runs([7]).measures["error"].tolist() == [values[7].tolist()]


def test_an_objective_stays_in_its_process_and_within_its_budget():
    import cloudpickle

    with pytest.raises(ValueError, match="another process"), counting(abs, 5) as objective:
        cloudpickle.dumps(objective)

    def swallowing(objective):
        try:
            [objective(0) for _ in range(6)]
        except BaseException:
            return

    with pytest.raises(BaseException, match="budget of 5"), counting(abs, 5) as objective:
        swallowing(objective)


def test_copies_are_no_evidence():
    values = np.random.default_rng(0).lognormal(0, 0.3, (20, 17)) / N
    once, tenfold = (check_rate(N, np.tile(values, (k, 1)), "O(1/n)") for k in (1, 10))
    assert tenfold.interval == pytest.approx(once.interval, abs=0.002)
    assert "Only 20 of the 200 runs" in tenfold.notes[0]
    assert check_envelope(N, np.tile(values[:4], (50, 1)), 9 / N).verdict == "inconclusive"
    assert check_rate(N, np.tile(values[:1], (50, 1)), "O(1/n)").verdict == "inconclusive"


def test_equal_runs_of_a_discrete_quantity_do_count():
    values = np.random.default_rng(0).choice([1, 2], (200, 17), p=[0.97, 0.03]) / N
    assert check_rate(N, values, "Theta(1/n)").notes == []


@pytest.mark.parametrize("how", ["time limit", "kill", "crash"])
def test_a_simulator_does_not_outlive_its_run(program, tmp_path, how):
    endings = {"crash": "os._exit(1)", "time limit": "signal.raise_signal(signal.SIGALRM)"}
    ending = endings.get(how, "child.wait()")
    (tmp_path / "mine.py").write_text(
        "import os, signal, subprocess, sys\n"
        "def solve(objective, bounds, budget, seed):\n"
        "    child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)'])\n"
        f"    open(f'{{child.pid}}.pid', 'w').close(); {ending}\n"
    )
    limit = "1e6" if how == "time limit" else "1e12"
    command = "run mine:solve --problem sphere --budget 20 --runs 1 --jobs 1 --json --time-limit"
    with subprocess.Popen([program, *command.split(), limit], cwd=tmp_path) as process:
        while not list(tmp_path.glob("*.pid")):
            assert process.poll() is None or list(tmp_path.glob("*.pid"))
            time.sleep(0.05)
        if how == "kill":
            os.kill(process.pid, signal.SIGKILL)

    def survivors():
        alive = [p for p in psutil.process_iter(["status"]) if p.info["status"] != "zombie"]
        return [p for p in alive if (tmp_path / f"{p.pid}.pid").exists()]

    deadline = time.monotonic() + 250  # only so that a failure ends
    while survivors():
        assert time.monotonic() < deadline
        time.sleep(0.1)


KEPT = """
import collections, dataclasses, functools, random, types, typing
import numpy as np
import kept.conf
from numpy.random import normal
from scipy.stats import norm
NEW, OLD, PLAIN = np.random.default_rng(), np.random.RandomState(1), random.Random(1)
K = 1
@dataclasses.dataclass(slots=True)
class Slotted:
    def get(self): return K
class Named(typing.NamedTuple):
    def get(self): return K
class Lazy:
    @functools.cached_property
    def value(self): return K
@functools.cache
def cached(): return K
slotted, named, table = Slotted(), Named(), collections.defaultdict(lambda: K)
space = types.SimpleNamespace(get=lambda: K)
def relative():
    from .conf import K
    return K
READERS = [
    lambda: slotted.get(), lambda: named.get(), lambda: Lazy().value, lambda: cached(),
    lambda: table[0], lambda: space.get(), lambda: kept.conf.K, relative,
]
def draws(n, rng):
    return {"x": [K * NEW.random(), OLD.rand(), PLAIN.random(), normal(), norm.rvs()]}
"""


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setenv("RATECHECK_CACHE", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "kept").mkdir()
    for name, source in {"__init__": "", "conf": "K = 1", "code": KEPT}.items():
        (tmp_path / "kept" / f"{name}.py").write_text(source)
    yield importlib.import_module("kept.code")
    for name in ("kept", "kept.conf", "kept.code"):
        del sys.modules[name]


def gathered(workers, run, runs):
    experiment = Experiment(run, [1], runs)
    gatherer = Gatherer(workers, Store(fresh=True), is_users=True)
    evidence = gatherer.gather("", {experiment: experiment.plan("quick", 0)})
    assert evidence.notes(experiment) == []
    return evidence.recorded(experiment["x"])


@pytest.mark.slow
def test_a_change_is_seen_through_every_kind_of_holder(kept):
    kept.K = kept.kept.conf.K = 5
    with Workers(1) as workers:
        for read in kept.READERS:
            assert gathered(workers, lambda n, rng, read=read: {"x": read()}, 1) == 5


@pytest.mark.slow
def test_generators_that_outlive_a_run_give_independent_and_repeatable_runs(kept):
    with Workers(2) as workers:
        imported = gathered(workers, kept.draws, 12)
        kept.K = 2  # so that the code is sent by value
        copied = gathered(workers, kept.draws, 12)
    assert len(np.unique(imported)) == imported.size
    np.testing.assert_equal(copied, imported * [2, 1, 1, 1, 1])


def test_a_seed_called_random_state_is_given_too():
    def algorithm(bounds, random_state=0): ...

    problem = draw_problem(lambda random_state=0: Function(abs, [(-1, random_state)], [0]), 3)
    arguments = plug_into(algorithm, problem, "", "").arguments(problem, 10, 7)
    assert arguments == {"bounds": [(-1, 3)], "random_state": 7}


def test_a_run_that_never_ends_meets_its_time_limit():
    def endless():
        with time_limit(0.01):
            time.sleep(1e6)

    with Workers(1) as workers:
        assert "time limit of 0.01 s" in workers.run(endless).cause


@pytest.mark.slow
@pytest.mark.slow
def test_compiling_is_not_charged_to_the_time_limit():
    def running(compiling, afterwards):
        from numba.core.compiler_lock import global_compiler_lock

        now = [0.0]
        with mock.patch("time.monotonic", side_effect=lambda: now[0]), time_limit(1e6):
            now[0] += 1e6 - 10
            with global_compiler_lock, global_compiler_lock:
                now[0] += compiling
            now[0] += afterwards
        return "finished"

    def unarmed(*seconds):
        with mock.patch("signal.setitimer"), mock.patch("faulthandler.dump_traceback_later"):
            try:
                return running(*seconds)
            except BaseException as error:
                return str(error)

    with Workers(1) as workers:
        assert workers.run(partial(unarmed, 60, 0)) == "finished"
        assert "time limit" in workers.run(partial(unarmed, 1, 60))


class SharedStart:
    space = MappingProxyType({"start": np.ones(1)})

    def __call__(self, x):
        return x

    def score(self, x):
        return x[0]


def test_an_algorithm_cannot_move_the_start_of_the_next_run():
    def halving(objective, start, budget, seed):
        start /= 2
        return start

    run = Trial(halving, SharedStart)(np.array([1, 2]), np.random.default_rng(0))
    assert run["error"].tolist() == [0.5, 0.5]
    Plug(None).arguments(SharedStart(), 1, 1)["start"][0] = 0
    assert SharedStart.space["start"] == 1


@pytest.mark.parametrize("base", [dict, type("Base", (), {"__init__": lambda self, budget: None})])
def test_a_class_that_names_its_space_and_seed_gets_nothing_for_its_base(base):
    class Mine(base):
        def __init__(self, start, seed, **options): ...

    assert plug_into(Mine, SharedStart(), "", "").budget_name is None


def test_a_problem_that_exits_is_an_error():
    with pytest.raises(ValueError, match=r"called exit\(0\)"):
        run_rate("UCB", lambda seed: sys.exit(0), 100)
