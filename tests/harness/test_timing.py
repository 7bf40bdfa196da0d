"""Running times and memory. The clock is simulated, and the files are the real tools' own."""

import itertools
import json
import math
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from ratecheck import check_rate, fit_rate, measure_memory
from ratecheck.harness.core.stored import load_results
from ratecheck.harness.report.concerns import tone
from ratecheck.harness.runner import probes
from ratecheck.harness.runner.profiling import profiled
from ratecheck.harness.runner.repeats import Repeats
from studies import growth

FILES = Path(__file__).with_name("timings")
N = np.geomspace(100, 1e5, 13)


def timed(seconds, repeats=5, seed=0):
    """A busy machine makes a third of the calls up to ten times slower."""
    rng, shape = np.random.default_rng(seed), (repeats, len(seconds))
    slowed = np.where(rng.random(shape) < 1 / 3, rng.uniform(1, 10, shape), 1)
    return seconds * slowed * rng.lognormal(0, 0.03, shape)


CURVES = {
    "fixed cost": (2e-5 + 1e-8 * N, "consistent"),
    "caches": (1e-8 * N**1.25, "consistent"),
    "a cliff": (1e-8 * N * np.where(N > 3000, 5, 1), "consistent"),
    "square": (1e-9 * N**2, "violated"),
    "square behind a fixed cost": (1e-3 + 1e-10 * N**2, "violated"),
    "a small square": (1e-7 * N + 3e-11 * N**2, "violated"),
}


@pytest.mark.parametrize("name", CURVES)
def test_classes_are_told_apart_on_a_busy_machine(name):
    curve, right = CURVES[name]
    found = [check_rate(N, timed(curve, seed=s), "O(n log n)", timing=True) for s in range(10)]
    verdicts = [each.verdict for each in found]
    assert {*verdicts} <= {right, "inconclusive"}
    assert verdicts.count(right) >= 8


def test_a_short_range_and_one_repeat_tell_n_from_its_square():
    n = np.array([100, 200, 400, 800, 1600.0])
    assert "n log n" in check_rate(n, 1e-6 * n, "O(n)", timing=True).reason
    assert check_rate(n, 1e-6 * n, "O(n)", timing=True)
    assert check_rate(n, 1e-6 * n**2, "O(n log n)", timing=True).verdict == "violated"


@pytest.mark.parametrize("fixed", [30, 3, 0.3])
def test_a_fixed_cost_neither_passes_a_square_nor_refutes_a_line(fixed):
    n = np.geomspace(10, 3000, 9)
    assert not check_rate(n, timed(fixed + (n / 3000) ** 2), "O(n)", timing=True)
    assert check_rate(n, timed(fixed + n / 3000), "Theta(n)", timing=True).verdict != "violated"


def test_the_class_is_named_and_a_logarithm_is_left_open():
    square = check_rate(N, timed(1e-4 + 1e-9 * N**2), timing=True)
    assert str(square.formulas[0]) == "Theta(n^2)"
    cached = check_rate(N, timed(1e-8 * N**1.12), timing=True)
    assert {each.text for each in cached.formulas[:2]} == {"n", "n log(n)"}


@pytest.mark.parametrize("step", [1.5, 2, 4])
def test_a_square_that_begins_to_show_stops_a_pass_whatever_the_step(step):
    n = 4e4 / step ** np.arange(round(np.log(1e3) / np.log(step)))[::-1]
    assert not check_rate(n, n + n**2 / 4e4, "O(n log n)", timing=True)
    assert check_rate(n, n, "O(n log n)", timing=True)


def simulated(cost, claim, over, seconds=10, setup=None, waits=lambda given: 0):
    """Each call moves a clock by its cost, and the very first takes two seconds to compile."""
    now, calls = [0.0], []

    def function(given):
        now[0] += cost(given) + 2 * (not calls)
        calls.append(given)

    def probe(call):
        started = now[0]
        call()
        computed = now[0] - started
        now[0] += waits(calls[-1])
        return computed

    repeats = Repeats(function, setup, probe, ["n"], np.random.default_rng(0), lambda: now[0])
    return profiled(repeats, {"n": over}, claim, "time", seconds, {}, 0), now[0]


def test_a_square_is_refuted_long_before_the_end_of_its_range():
    result, seconds = simulated(lambda n: 1e-8 * n**2, "O(n log n)", (100, 1e7))
    assert result.verdict == "violated"
    assert seconds < 10
    assert "range ends at" in result.reason


def test_the_range_grows_until_a_small_square_shows():
    result, _ = simulated(lambda n: 3e-8 * n + 1e-11 * n**2, "O(n log n)", (10, 2000))
    assert result.verdict == "violated"


@pytest.mark.parametrize("each", [1e-6, 2e-6, 4e-6])
@pytest.mark.parametrize("most", [2000, 5000, 20_000])
def test_a_dear_step_does_not_hide_the_copy_that_comes_with_it(each, most):
    result, seconds = simulated(lambda n: each * n + 1e-10 * n**2, "O(n log n)", (50, most))
    assert not result
    assert seconds < 10
    assert simulated(lambda n: each * n, "O(n)", (50, most))[0]


def test_waiting_for_a_core_at_one_size_does_not_end_the_range():
    def waits(n):
        return 0.03 * (n >= 5000)

    assert not simulated(lambda n: 3e-6 * n + 1e-10 * n**2, "O(n)", (50, 5000), waits=waits)[0]


def test_each_call_gets_a_new_input_and_compiling_is_not_timed():
    def cost(items):  # as a function that empties its list
        size, items[:] = len(items), []
        return 1e-6 * size

    result, _ = simulated(cost, "Theta(n)", (10, 1e4), setup=lambda n, rng: [0] * n)
    assert result
    assert result.slope == pytest.approx(1)


@pytest.mark.parametrize(("computed", "elapsed", "reading"), [(1, 3, 1), (4, 2, 2), (0.01, 5, 5)])
def test_a_busy_machine_threads_and_waiting_are_read_rightly(
    monkeypatch, computed, elapsed, reading
):
    class Clocks:
        process_time, perf_counter = (iter([0, each]).__next__ for each in (computed, elapsed))

    monkeypatch.setattr(probes, "time", Clocks)
    assert probes.seconds_of(lambda: None) == reading


def test_memory_counts_arrays_and_not_the_input():
    over, patient = {"n": [125, 250, 500, 1000]}, {"seconds": 1e6, "setup": np.ones}
    outer = measure_memory(lambda x: np.ones((len(x), len(x))).sum(), over, "O(n)", **patient)
    assert outer.verdict == "violated"
    assert outer.data.value.max() == pytest.approx(8e6, rel=0.05)
    assert measure_memory(np.sum, over, "O(1)", **patient)


def verdicts_of(path, **options):
    return {k: each.verdict for k, each in fit_rate(path, "O(n)", **options).groups.items()}


@pytest.mark.parametrize("name", ["google.json", "google.csv", "google.txt"])
def test_google_benchmark(name):
    assert verdicts_of(FILES / name) == {
        "BM_Sum<int64_t>/n": "consistent",
        "BM_Dedup/size:n/real_time": "violated",
        "BM_Fails/n": "inconclusive",
    }
    times = fit_rate(FILES / name, y="Dedup").data
    assert 0.003 < times.value.max() < 0.3  # in seconds, though the file has milliseconds
    assert len(fit_rate(FILES / name, y="Sum").data) == 10  # without the aggregates


@pytest.mark.parametrize("name", ["hyperfine.json", "hyperfine.csv"])
def test_hyperfine(name):
    assert verdicts_of(FILES / name) == dict.fromkeys(
        ["seq 1 n", "head -c n0 /dev/urandom"], "consistent"
    )


RESAVED = {
    "sorted": lambda header, rows: [header, *sorted(rows[:4]), *rows[:3:-1]],
    "capitals": lambda header, rows: [header.upper(), *rows],
    "semicolons": lambda header, rows: [line.replace(",", ";") for line in (header, *rows)],
    "a title with numbers": lambda header, rows: ["Load: 0.5, 0.7, 1.1", header, *rows],
}


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
@pytest.mark.parametrize("name", ["hyperfine.csv", "google.csv"])
def test_a_tools_table_survives_a_spreadsheet(tmp_path, name, resave):
    lines = (FILES / name).read_text().splitlines()
    header, *rows = itertools.dropwhile(lambda line: not re.match("command,|name,", line), lines)
    (tmp_path / name).write_text("\n".join(resave(header, rows)))
    found, clean = (
        fit_rate(folder / name).data.groupby(["group", "n"]).value.min().to_dict()
        for folder in (tmp_path, FILES)
    )
    assert found == clean


def test_pytest_benchmark():
    assert verdicts_of(FILES / "pytest-benchmark.json") == {
        "test_b.py::test_members, kind=list": "violated",
        "test_b.py::test_members, kind=set": "consistent",
    }


def test_a_missing_entry_is_named(tmp_path):
    text = (FILES / "pytest-benchmark.json").read_text()
    (tmp_path / "cut.json").write_text(text.replace('"stats"', '"other"', 1))
    with pytest.raises(ValueError, match="lacks the entry 'stats'"):
        fit_rate(tmp_path / "cut.json")


def test_two_files_are_not_pooled_and_a_wrong_name_lists_the_benchmarks(tmp_path):
    for name in ("before.json", "after.json"):
        shutil.copy(FILES / "hyperfine.json", tmp_path / name)
    assert len(fit_rate(tmp_path).groups) == 4
    with pytest.raises(ValueError, match=r"It has seq 1"):
        fit_rate(tmp_path / "after.json", y="nothing")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("factors", "verdict"),
    [
        ([1, 1, 1], "consistent"),
        ([1, 10, 100], "violated"),
        ([1, 10, None], "error"),
        ([1, 1, 7], "error"),
    ],
)
def test_a_kernel_that_turns_quadratic_turns_the_night_red(tmp_path, monkeypatch, factors, verdict):
    shutil.copytree(FILES / "asv", tmp_path / "asv")
    (path,) = (tmp_path / "asv/machine").iterdir()
    stored = json.loads(path.read_text())
    times = stored["results"]["bandits.Hoo.time_run"][0]
    times[:] = [factor and factor * each for factor, each in zip(factors, times, strict=True)]
    path.write_text(json.dumps(stored))
    assert {each.verdict for each in growth.judged(path)[1:]} == {"consistent"}

    night = load_results(Path(__file__).parents[2] / "reports/baseline-quick.json")
    growth.write_report(night.model_copy(update={"claims": []}), tmp_path / "report", list)
    monkeypatch.setattr(growth, "CLAIMS", dict([*growth.CLAIMS.items()][:1]))
    assert growth.main(tmp_path / "report", path.parent) == (verdict != "consistent")
    results = load_results(tmp_path / "report/results.json")
    assert [claim.verdict for claim in results.claims] == [verdict]
    assert (tone(results) == "bad") == (verdict != "consistent")
    assert math.isfinite(results.claims[0].slope)
