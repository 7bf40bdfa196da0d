"""Slips that a newcomer makes, and answers that could mislead one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ratecheck import check_rate, fit_rate, measure_memory, measure_rate
from ratecheck.harness.claims.baseline import changes_of
from ratecheck.harness.claims.records import record_of

N = np.geomspace(10, 1e5, 17)
NOISE = np.random.default_rng(0).lognormal(0, 0.2, (30, 17))
PATIENT = {"jobs": 1, "seconds": 1e4}


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_high_ragged_floor_stops_a_pass_until_it_is_declared(unit):
    k = np.unique(np.geomspace(1, 1e5, 17).round())
    stalling = unit * (1 / k**2 + 1e-5 * abs(np.sin(k)))
    doubted = check_rate(k, stalling, "O(1/n^2)", exact=True)
    assert doubted.verdict == "inconclusive"
    assert "ragged floor" in repr(doubted)
    assert check_rate(k, stalling, "O(1/n^2)", exact=True, floor=unit * 2e-5)
    rounded = check_rate(k, unit * (1 / k**4 + 1e-15 * abs(np.sin(k))), "O(1/n^4)", exact=True)
    assert rounded.cause != "range-cut"
    assert "round-off" in repr(rounded)


@pytest.mark.parametrize("seed", range(10))
def test_a_seed_that_was_fixed_by_mistake_gets_no_verdict(seed):
    n = np.geomspace(10, 3000, 17).astype(int)
    run = abs(np.random.default_rng(seed).normal(size=3000).cumsum()[n - 1]) / n
    assert check_rate(n, np.tile(run, (8, 1)), "O(1/sqrt(n))").verdict == "inconclusive"


def test_a_curve_that_rises_again_has_no_floor():
    h = np.geomspace(1e-8, 0.1, 15)
    result = check_rate(h, h**2 + 1e-12 / h, "O(h^2)", exact=True)
    assert not result
    assert "levels off" not in result.reason


def test_values_on_the_wrong_side_of_the_optimum_are_refused_or_noted():
    columns = {"n": np.tile(N, 30), "seed": np.repeat(range(30), 17)}
    table = pd.DataFrame(columns | {"accuracy": (1 - NOISE / N**0.5).ravel()})
    with pytest.raises(ValueError, match="above the optimum 0"):
        fit_rate(table, y="accuracy", maximize=True)
    assert fit_rate(table, "O(1/sqrt(n))", y="accuracy", maximize=True, optimum=1)
    assert "negative" in repr(check_rate(N, np.log10(NOISE / N), "O(1/n)"))


def test_a_file_of_another_kind_does_not_become_a_folder(tmp_path):
    with pytest.raises(ValueError, match=r"name a \.pdf"):
        check_rate(N, NOISE / N).save(tmp_path / "figure.eps")
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("is_open_ended", [False, True])
def test_a_curve_that_has_lost_its_end_to_zeros_has_left_its_baseline(is_open_ended):
    results = (check_rate(N, NOISE / N * (end > N), "O(1/n)") for end in (5000, np.inf))
    new, old = (record_of(replace(r, is_open_ended=is_open_ended), "a/b", "") for r in results)
    assert [change.aspect for change in changes_of(new, old, 0.01)] == ["range"]


def test_memory_is_held_to_a_bound_with_its_constant():
    over = {"n": [1000, 10_000, 100_000]}
    assert not (held := measure_memory(np.ones, over, "<= 16 n", seconds=1e6)).notes
    assert held
    assert measure_memory(np.ones, over, "<= 4 n", seconds=1e6).verdict == "violated"


@pytest.mark.slow
def test_measures_are_no_rivals():
    def method(scale):
        return lambda n, rng: {"error": scale * rng.gamma(50) / n, "gap": rng.gamma(50) / n / 1e3}

    over = {"n": (10, 1000)}
    result = measure_rate({"slow": method(2), "fast": method(1)}, over, runs=12, **PATIENT)
    assert result.leader == "fast, error"
    assert "gap is ahead" not in result.reason
    assert measure_rate(method(1), over, runs=12, **PATIENT).leader is None


@pytest.mark.slow
def test_a_counter_example_is_where_the_bound_broke_and_names_no_folder(tmp_path):
    (folder := tmp_path / "private-folder").mkdir()
    worst = {"data": [str(folder / "a.csv"), str(folder / "b.csv")]}

    def error(n, data, rng):
        return (1 + data.endswith("b.csv")) * rng.gamma(10 if n < 100 else 0.5) / n

    result = measure_rate(error, {"n": (10, 1000)}, "<= 5/n", worst=worst, runs=16, **PATIENT)
    assert result.worst["data"] == worst["data"][1]
    assert f"at n = {result.worst['n']:g}," in repr(result)
    result.save(tmp_path / "out")
    assert not [p for p in (tmp_path / "out").iterdir() if b"private-folder" in p.read_bytes()]
    assert "private-folder" not in record_of(result, "a/b", "").model_dump_json()
