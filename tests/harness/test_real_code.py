"""`measure_rate` on several functions, several measures and vectorised code; and its limits."""

import os
import signal
import sys

import cloudpickle
import numpy as np
import pytest

from ratecheck import measure_rate, run_rate

cloudpickle.register_pickle_by_value(sys.modules[__name__])
pytestmark = pytest.mark.slow
OVER, FEW = {"n": (10, 1e4)}, {"runs": 40, "jobs": 1}


def slopes(result):
    return {name: round(group.slope, 1) for name, group in result.groups.items()}


def verdicts(result):
    return {name: group.verdict for name, group in result.groups.items()}


def fast(n, rng):
    return rng.lognormal(0, 0.1) / n


def both(n, rng):
    return {"bias": fast(n, rng), "variance": fast(n, rng) ** 0.5}


def test_several_functions_are_compared_each_under_its_claim():
    functions = {"fast": fast, "slow": lambda n, rng: fast(n, rng) ** 0.5}
    result = measure_rate(functions, OVER, {"slow": "O(n^-1/2)", "fast": "Theta(1/n)"}, **FEW)
    assert (result.verdict, slopes(result)) == ("consistent", {"fast": -1, "slow": -0.5})
    assert result.groups["slow"].standing.ahead == "fast"
    assert result.groups["fast"].slope == measure_rate(fast, OVER, **FEW).slope
    with pytest.raises(ValueError, match=r"claims for \['quick'\]"):
        measure_rate(functions, OVER, {"quick": "O(1/n)"})


def test_each_algorithm_may_have_its_claim():
    claims = {"UCB": "O(sqrt(n))", "Uniform": "Theta(n)"}
    result = run_rate([*claims], "arms:k=2,gap=0.5", 1e4, claims, **FEW)
    assert verdicts(result) == dict.fromkeys(claims, "consistent")


def test_the_measures_of_a_run_are_judged_from_the_same_calls(tmp_path):
    def counted(n, rng):
        with (tmp_path / "calls").open("a") as file:
            file.write("x" * (n == 10))
        return both(n, rng)

    result = measure_rate(counted, OVER, "O(1/n)", fresh=True, **FEW)
    assert verdicts(result) == {"bias": "consistent", "variance": "violated"}
    assert len((tmp_path / "calls").read_text()) < 2 * 40


def test_claims_choose_among_the_measures():
    result = measure_rate(
        both, OVER, {"variance": "Theta(n^-1/2)", "bias": "Theta(1/n)"}, jobs=1, seconds=1e4
    )
    assert (result.verdict, slopes(result)) == ("consistent", {"variance": -0.5, "bias": -1})
    with pytest.raises(ValueError, match="no 'risk'"):
        measure_rate(both, OVER, {"risk": "O(1/n)"}, **FEW)
    with pytest.raises(ValueError, match="reserved"):
        measure_rate(lambda n: {"spent": n, "error": 1 / n}, OVER, **FEW)


@pytest.mark.parametrize("along", [None, "n"])
def test_a_vectorised_function_gives_a_run_for_each_row(along):
    def many(n, d, rng, size):
        errors = np.multiply.outer(rng.lognormal(0, 0.1, size), d / n)
        return {"error": errors, "square": errors**2}

    over = OVER | {"d": [2, 4, 8, 16]}
    result = measure_rate(many, over, along=along, vectorized=True, **FEW)
    assert slopes(result) == {"error": -1, "square": -2}
    rows = result.groups["error"].data
    assert rows.query("n == 10 and d == 2").value.nunique() == 40
    assert result.groups["square"].data.value.tolist() == pytest.approx((rows.value**2).tolist())


@pytest.mark.parametrize(
    ("function", "words"),
    [(fast, "parameter size"), (lambda n, size: 1 / n, r"size=8.*not \(8,\)")],
)
def test_a_function_that_is_not_vectorised_is_told_so(function, words):
    with pytest.raises(ValueError, match=words):
        measure_rate(function, OVER, vectorized=8, **FEW)


def test_with_step_base_the_grid_lies_on_the_steps():
    def doubling(n, rng):
        return fast(2 ** int(np.log2(n)), rng)

    result = measure_rate(doubling, {"n": (10, 2**14)}, "Theta(1/n)", step_base=2, **FEW)
    assert result
    assert sorted({*result.data.n}) == [2**k for k in range(4, 15)]


def test_the_first_worker_that_dies_on_a_longer_range_ends_the_lengthening(tmp_path):
    def killed(n, rng):
        if n > 1e4:
            with (tmp_path / "deaths").open("a") as file:
                file.write("x")
            os.kill(os.getpid(), signal.SIGTERM)
        return fast(n, rng)

    result = measure_rate(killed, OVER, "O(n^-1.09)", jobs=1, seconds=1e4)
    assert (result.verdict, (tmp_path / "deaths").read_text()) == ("violated", "x")
    assert "worker process died" in result.reason


@pytest.mark.skipif(sys.platform != "linux", reason="peaks are known only on Linux")
def test_a_range_that_would_not_fit_in_memory_is_not_tried():
    def square(n, rng):  # of 18 MB at first, and four times that with each lengthening
        assert n <= 12_000
        return np.ones((n, n))[0, 0] / n

    result = measure_rate(square, {"n": (10, 1500)}, "O(n^-1.2)", exact=True, jobs=1, seconds=1e4)
    assert (result.verdict, result.data.n.max() > 1500) == ("violated", True)
    assert "could need" in result.reason


def walk(n, rng):
    return np.abs(rng.normal(size=n[-1]).cumsum()[n - 1]) / n


@pytest.mark.parametrize(
    ("path", "ends_early"),
    [
        (walk, True),
        (lambda n, rng: walk(n, rng) * n[-1] ** 0.5, False),  # it is tuned to its length
        (lambda n, rng: walk(np.geomspace(10, 1e4, 17).round().astype(int), rng), False),
    ],
)
def test_a_path_ends_early_only_if_that_leaves_its_start_as_it_is(path, ends_early):
    result = measure_rate(path, OVER, "Theta(n^-1/2)", along="n", seconds=1e4)
    assert (result.verdict, result.data.n.value_counts().nunique() > 1) == (
        "consistent",
        ends_early,
    )


def test_the_runs_that_cost_chooses_do_not_depend_on_the_workers_or_the_store():
    def data(**options):
        return measure_rate(fast, OVER, "O(1/n)", cost="n^2", seconds=1e4, **options).data

    assert data(jobs=1, fresh=True).equals(first := data(jobs=2))
    assert first.equals(data(jobs=2))
    assert first.n.value_counts()[[10, 1e4]].tolist() == [128, 8]
