"""Any algorithm on any problem, and one result."""

import inspect
import json
import pickle
import sys

import cloudpickle
import numpy as np
import pytest

import ratecheck as top
from ratecheck import Result, check_envelope, check_rate, fit_rate, run_rate
from ratecheck.harness.checks.options import RateOptions
from ratecheck.harness.cli.rate_flags import FLAGS
from ratecheck.harness.runner.names import ALGORITHMS, find_algorithm, find_problem
from ratecheck.harness.runner.running import algorithm_runs

cloudpickle.register_pickle_by_value(sys.modules[__name__])
N = np.geomspace(10, 1e5, 17)
VALUES = np.random.default_rng(0).lognormal(0, 0.1, (30, 17)) / N


class Coin:
    """A kind of problem that ratecheck does not know."""

    def __init__(self, seed, chance=0.3):
        self.space, self.chance, self.rng = {"sides": 2}, chance, np.random.default_rng(seed)

    def __call__(self, query):
        return self.rng.random() < self.chance

    def score(self, estimate):
        return {"squared error": (estimate - self.chance) ** 2, "estimate": estimate}


class Counting:
    def __init__(self, sides, seed):
        self.heads = self.tosses = 0

    def ask(self):
        return None

    def tell(self, query, is_head):
        self.heads, self.tosses = self.heads + is_head, self.tosses + 1

    def recommend(self):
        return self.heads / self.tosses


@pytest.mark.slow
def test_a_users_own_kind_of_problem_has_its_closed_form():
    result = run_rate(Counting, Coin, 2000, "Theta(1/n)", runs=600, seed=3)
    assert (result.verdict, result.cause) == ("consistent", None)
    assert (result.algorithm, result.problem, result.seed, result.runs) == (
        "Counting",
        "Coin",
        3,
        600,
    )
    assert np.mean(result.data.value * result.data.n) == pytest.approx(0.3 * 0.7, rel=0.1)
    assert isinstance(Coin(0), top.Problem)
    assert isinstance(Counting(2, 0), top.Algorithm)


SUITED = {
    "bounds": "sphere:d=2",
    "arms": "arms:K=3,gap=0.2",
    "dim": "separator:d=3",
    "table": "finite",
}
OPTIONS = {"DecayingGreedy": "gap=0.2", "OUCT": "simulations=8", "BAAL": "walks=8,candidates=50"}


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_built_in_runs_by_its_name(name):
    problem = SUITED[next(iter(inspect.signature(ALGORITHMS[name]).parameters))]
    if name.startswith(("Box", "KSection")):
        problem = "corner:d=1"
    if name == "ProbabilisticBisection":
        problem = "threshold"
    trial = algorithm_runs(f"{name}:{OPTIONS.get(name, '')}", problem, 20).run
    first, second = (trial(np.array([4.0, 8]), np.random.default_rng(0)) for _ in range(2))
    np.testing.assert_equal(first, second)
    assert np.all(np.isfinite(next(iter(first.values()))))


def test_options_go_with_a_name():
    assert find_algorithm("ucb:p=1/10").keywords == {"p": 0.1}
    assert find_algorithm("HOO:loss_range=(-1, 2),maximize=no").keywords == {
        "loss_range": (-1, 2),
        "maximize": False,
    }
    assert find_algorithm("QBC:candidates=50").keywords == {"candidates": 50}
    assert sorted(find_problem("arms:k=3,gap=0.2")(seed=0).means) == [0.5, 0.5, 0.7]


class Overreaching(Counting):
    def __init__(self, arms, seed):
        self.arms = arms

    def ask(self):
        return self.arms


@pytest.mark.slow
@pytest.mark.parametrize(
    ("algorithm", "problem", "message"),
    [
        ("UCB", "sphere", r"UCB cannot run on sphere: .*arms:k=5.* must take \(bounds, seed\)"),
        (Overreaching, "arms:k=5", r"Overreaching .* arms:k=5: it asked for 5 .*\(arms, seed\)"),
        ("CLOP", "sphere:oracle=gradient", "CLOP cannot run on sphere:oracle=gradient"),
        ("DecayingGreedy", "arms", "it needs gap"),
        ("UCB:q=1", "arms", "UCB takes arms, p"),
        ("UCB:arms=3", "arms", "set it there"),
        ("UBC", "arms", "Did you mean"),
        (Counting, Coin(0), "same noise"),
    ],
)
def test_a_mismatch_names_both_sides(algorithm, problem, message):
    with pytest.raises(ValueError, match=message):
        run_rate(algorithm, problem, 100, runs=2)


def test_every_entry_point_gives_one_result(tmp_path):
    direct = check_rate(N, VALUES, "O(1/n)")
    results = [direct, fit_rate(direct.data, "O(1/n)"), check_envelope(N, VALUES, 2 / N)]
    assert results[1].slope == direct.slope
    for index, result in enumerate(results):
        assert type(result) is Result
        assert result.data.value.tolist() == VALUES.ravel().tolist()
        pickle.loads(pickle.dumps(result)).save(tmp_path / str(index))
        assert json.loads((tmp_path / f"{index}/fit.json").read_bytes())["verdict"] == "consistent"


def test_a_cause_says_what_is_lacking():
    assert check_rate(N, VALUES[:4], "O(1/n)").cause == "too-few-runs"
    assert check_rate(N[:8], VALUES[:, :8], "O(1/n)").cause == "short-range"
    assert check_envelope(N, VALUES, 1 / N).cause == "noise"


def test_every_option_of_check_rate_is_everywhere(ratecheck):
    options = set(inspect.signature(check_rate).parameters) - {"n", "values", "claim"}
    assert options == set(RateOptions.names()) == set(FLAGS)
    command = ["run", "Uniform", "--problem", "arms", "--budget", 1e4, "--claim", "O(n)", "--json"]
    assert json.loads(ratecheck(*command, "--max-blind", 0.01).stdout)["cause"] == "blind-zone"
    assert ratecheck("--version").stdout == f"ratecheck {top.__version__}\n"


@pytest.mark.slow
def test_more_runs_reuse_those_that_are_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("RATECHECK_CACHE", str(tmp_path))
    log = tmp_path / "seeds"

    def logged(sides, seed):
        with log.open("a") as file:
            print(seed, file=file)
        return Counting(sides, seed)

    def made(runs, **options):
        log.write_text("")
        steps = []
        result = run_rate(
            logged, Coin, 100, runs=runs, progress=lambda *s: steps.append(s), **options
        )
        return result.data, len(log.read_text().split()), [done for _, done, _ in steps]

    _, _, progress = made(16)
    assert progress[:2] == [0, 1]
    grown, count, _ = made(32)
    assert count - 16 in (1, 2)  # run 0 vouches for the stored ones, and perhaps for the workers
    assert grown.equals(made(32, fresh=True, jobs=1)[0])
