"""The runs that are judged are those that the caller's code would make today, and none is lost."""

import decimal
import itertools
import os
import subprocess
import sys
import time
from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import numba
import numpy as np
import pytest

from ratecheck import check_rate, measure_rate
from ratecheck.harness.runner import shipping, workers
from tests.conftest import PATIENT

pytestmark = pytest.mark.slow
N = np.geomspace(10, 1e5, 17)


@pytest.fixture(autouse=True)
def _own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("RATECHECK_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def script(source, **environment):
    with open("main.py", "w") as file:
        file.write(PATIENT + source)
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | environment
    command = [sys.executable, "main.py"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    return done.stdout + done.stderr


# Run 0 never looks, so repeating it cannot reveal the change.
READS_LATE = """
def run(n, rng):
    if rng.random() < 0.9:
        return 1.0
    {}
result = ratecheck.measure_rate(run, {{"n": [10, 100]}}, runs=40, jobs=1)
assert list(result.data.value[:2]) == [1, 1]
print(result.data.value.max(), result.notes)
"""


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("package/solver.py", "from package.solver import X; return X"),
        ("site-packages/library.py", "import library; return library.X"),
        ("table.txt", "return float(open('table.txt').read()[4:])"),
    ],
)
def test_stored_runs_do_not_outlive_what_they_read(tmp_path, path, body):
    (file := tmp_path / path).parent.mkdir(exist_ok=True)
    measure = partial(script, READS_LATE.format(body), PYTHONPATH=str(tmp_path / "site-packages"))
    file.write_text("X = 2")
    assert measure().startswith("2.0 []")
    assert measure().startswith("2.0 ['The store gave 39 earlier runs")
    file.write_text("X = 3")
    assert measure().startswith("3.0")


def test_a_precision_that_the_caller_set_reaches_the_workers():
    def digits(n):
        return len(str(decimal.Decimal(1) / 3))

    with decimal.localcontext(prec=100):
        assert set(measure_rate(digits, {"n": [1, 2]}, exact=True, jobs=1).data.value) == {102}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can copy the caller")
def test_a_setting_that_the_workers_lack_is_refused():
    source = """
import numpy as np
np.set_printoptions(precision=2)
ratecheck.harness.runner.schedule.PATIENCE = 1e4
ratecheck.measure_rate(lambda n: len(str(np.ones(1) / 3)), {"n": [1, 2]}, runs=2, jobs=1)
"""
    assert "ValueError: the worker processes compute other values" in script(source)


def test_numbas_own_generator_obeys_the_seed():
    draw = numba.njit(lambda: np.random.random())  # noqa: NPY002
    measure = partial(measure_rate, lambda n: draw(), {"n": [1, 2]}, runs=6, fresh=True)
    one, two = (measure(jobs=jobs).data.value.tolist() for jobs in (1, 2))
    assert one == two
    assert len(set(one)) == 12


def test_an_error_is_raised_after_the_range_has_grown():
    sizes = {0}

    def late(n, rng):
        sizes.add(n)
        if n < 500 < max(sizes):
            raise ZeroDivisionError
        return rng.lognormal(0, 0.05) / n

    with pytest.raises(ValueError, match="raised ZeroDivisionError"):
        measure_rate(late, {"n": (10, 500)}, "O(1/n)", jobs=1)


def test_data_that_end_with_the_given_range_keep_their_verdict():
    data = np.ones(10_001)
    over, claim = {"n": (10, 1e4)}, "O(n^-0.09)"
    result = measure_rate(lambda n, rng: data[n] + rng.random() / 5, over, claim, jobs=1)
    assert result.verdict == "violated"
    assert "IndexError" in result.reason


def test_masked_values_stay_unknown():
    def path(n, rng):
        return np.ma.masked_where(n > 3e4, rng.lognormal(0, 0.05, len(n)) / n)

    result = measure_rate(path, {"n": (10, 1e5)}, "O(1/n)", along="n", runs=30, jobs=1)
    assert result.verdict == "inconclusive"
    assert np.array_equal(np.isinf(result.data.value), result.data.n > 3e4)


def test_a_result_does_not_share_the_callers_arrays():
    n, values = N.copy(), np.random.default_rng(0).lognormal(0, 0.1, (9, 17)) / N
    result = check_rate(n, values, "O(1/n)")
    before = result.data
    n *= 2
    values *= 2
    assert result.data.equals(before)


def test_a_file_that_measures_at_its_top_starts_one_level_of_workers(tmp_path):
    (tmp_path / "measuring.py").write_text(
        "import os, ratecheck\n"
        "os.environ['DEPTH'] = depth = os.environ.get('DEPTH', '') + 'x'\n"
        "open(depth, 'w').close()\n"
        "def run(n, rng): return 1 / n\n"
        "if len(depth) < 4:\n"
        "    print(ratecheck.measure_rate(run, {'n': [1, 2]}, runs=2, jobs=1).runs)\n"
    )
    assert script("import measuring") == "2\n"
    assert sorted(path.name for path in tmp_path.glob("x*")) == ["x", "xx"]


def test_the_deadline_holds_while_the_cause_of_a_crash_is_sought(monkeypatch):
    now = SimpleNamespace(value=0.0)
    clock = SimpleNamespace(monotonic=lambda: now.value, sleep=time.sleep)
    monkeypatch.setattr(workers, "time", clock)
    tasks = iter([("crash", partial(os._exit, 1)), ("endless", partial(time.sleep, 1e6))])
    with workers.Workers(1) as pool:
        outcomes = pool.complete(lambda: next(tasks, None), deadline=1e4)
        assert next(outcomes)[0] == "crash"
        now.value, clock.monotonic = 2e4, itertools.count(2e4).__next__
        assert list(outcomes) == []


def test_large_data_are_hashed_once_and_sent_once_to_a_worker(monkeypatch):
    data, sent, shipment = np.ones(10**5), [], shipping.Parcel.shipment
    monkeypatch.setattr(
        shipping.Parcel, "shipment", lambda p: sent.append((p, shipment(p))) or sent[-1][1]
    )
    measure_rate(lambda n, rng: rng.lognormal() * data[0] / n, {"n": (10, 1e4)}, "O(1/n)", jobs=1)
    assert len({packed for packed, _ in sent}) == 1
    assert [each.content is not None for _, each in sent] == [True] + [False] * (len(sent) - 1)


@pytest.mark.parametrize(
    "run",
    [
        lambda n, rng, **options: 1 / n,
        lambda n, rng, /: 1 / n,
        lambda *args, **options: (lambda n, rng: 1 / n)(*args, **options),
        lambda n: Fraction(1, n),
        lambda n: decimal.Decimal(1) / n,
    ],
)
def test_ordinary_functions_are_taken(run):
    assert measure_rate(run, {"n": [2, 4]}, exact=True, jobs=1).data.value.tolist() == [0.5, 0.25]


@pytest.mark.skipif(sys.platform != "linux", reason="the pool must fork")
def test_a_run_may_give_a_function_of_the_script_to_a_pool():
    source = """
import multiprocessing
multiprocessing.set_start_method("fork")
def square(x): return x * x
def run(n):
    with multiprocessing.Pool(1) as pool: return pool.map(square, [n])[0]
print(ratecheck.measure_rate(run, {"n": [2, 3]}, exact=True, jobs=1).data.value.tolist())
"""
    assert script(source) == "[4.0, 9.0]\n"
