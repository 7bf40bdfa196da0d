import json
import os
import pickle
import signal
import sys

import cloudpickle
import numpy as np
import pytest

from ratecheck.algorithms import Function
from ratecheck.harness import run_rate
from ratecheck.harness.runner.names import find_algorithm, find_problem
from ratecheck.harness.runner.trial import Trial

PEERS = [
    "nevergrad:TBPSA",
    "nevergrad:CMA",
    "pyxab:HCT",
    "pyxab:POO",
    "pyxab:StoSOO",
    "optuna:TPE",
    "cma:CMA",
    "cma:UHCMA",
]
ORIGIN = Function(lambda x: abs(x[0]), [(-1, 1)], [0])


cloudpickle.register_pickle_by_value(sys.modules[__name__])  # workers cannot import a test


class Anytime:
    def __init__(self, bounds, seed):
        self.told = 0

    def ask(self):
        return [0.5]

    def tell(self, x, loss):
        self.told += 1

    def recommend(self):
        return [1 / self.told]


class WithHorizon(Anytime):
    def __init__(self, bounds, budget, seed):
        self.told, self.budget = 0, budget

    def recommend(self):
        return [1 / self.budget if self.told == self.budget else 1]


def as_function(objective, bounds, budget, seed):
    return [1 / len([objective([0.5]) for _ in range(budget)])]


@pytest.mark.parametrize("algorithm", [Anytime, WithHorizon, as_function])
def test_each_style_gets_exactly_its_budget(algorithm):
    measures = Trial(algorithm, ORIGIN)(np.array([10, 40.0]), np.random.default_rng(0))
    assert measures["simple regret"].tolist() == [0.1, 0.025]
    assert measures["cumulative regret"].tolist() == [5, 20]


@pytest.mark.slow
def test_runs_that_fail_are_recorded_and_the_others_go_on():
    seeds = [
        np.random.default_rng(np.random.SeedSequence(0, spawn_key=(0, run))) for run in range(4)
    ]
    crashes, hangs, dies = (rng.integers(1, 2**31, size=2)[1] for rng in seeds[1:])

    def algorithm(objective, bounds, budget, seed):
        if seed == crashes:
            [objective([0]) for _ in range(budget + 1)]
        if seed == hangs:
            signal.raise_signal(signal.SIGALRM)  # as when its time is up
        if seed == dies:
            os._exit(1)
        return [1 / budget]

    result = run_rate(
        algorithm, ORIGIN, 1000, runs=16, statistic="median", time_limit=3600, fresh=True
    )
    assert result.slope == pytest.approx(-1)
    for words in ("3 of 16 runs failed", "budget of 10", "time limit of 3600 s", "process died"):
        assert words in " ".join(result.groups[""].notes)


def test_an_edit_to_a_lazily_imported_module_is_never_stale(ratecheck, tmp_path):
    (tmp_path / "mine.py").write_text(
        "def solve(objective, bounds, budget, seed):\n"
        "    import ratecheck_helper\n"
        "    print('chatter'); open('calls', 'a').write('x')\n"
        "    return [budget ** -ratecheck_helper.POWER]\n"
        "from ratecheck.algorithms import Function\n"
        "problem = Function(abs, [(-1, 1)], [0])\n"
    )

    def slope_and_calls(power):
        (tmp_path / "ratecheck_helper.py").write_text(f"POWER = {power}")
        (tmp_path / "calls").write_text("")
        done = ratecheck(
            "run",
            "mine:solve",
            "--problem",
            "mine:problem",
            "--budget",
            "1e3",
            "--runs",
            8,
            "--json",
        )
        return round(json.loads(done.stdout)["slope"], 6), len((tmp_path / "calls").read_text())

    assert slope_and_calls(1)[0] == -1
    assert slope_and_calls(1) in [(-1, 17), (-1, 34)]  # run 0 alone, to each checkpoint
    assert slope_and_calls(2)[0] == -2
    assert not [*tmp_path.rglob("*.pyc")]  # which an edit within the same second would not outdate


def test_two_projects_with_the_same_names_keep_their_own_runs(ratecheck, tmp_path):
    for power in (1, 2):
        (folder := tmp_path / f"project{power}").mkdir()
        (folder / "mine.py").write_text(
            f"def solve(objective, bounds, budget, seed): return [budget ** -{power}]\n"
            "from ratecheck.algorithms import Function\n"
            "problem = Function(abs, [(-1, 1)], [0])\n"
        )
        command = "run mine:solve --problem mine:problem --budget 1e3 --runs 8 --json"
        done = ratecheck(*command.split(), cwd=folder)
        assert json.loads(done.stdout)["slope"] == pytest.approx(-power)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", PEERS)
def test_a_peer_obeys_its_seed_and_names_its_recommendation(name):
    factory, problems = find_algorithm(name), find_problem("sphere:d=2,noise=none,gamma=1")

    def regret(seed):
        measures = Trial(factory, problems)(np.array([200.0]), np.random.default_rng(seed))
        return measures["simple regret"][0]

    assert regret(0) == regret(0) != regret(1)
    assert np.median([regret(seed) for seed in range(3)]) < 0.06  # the centre's is 1/12
    assert "recommendation" in getattr(factory, "func", factory).recommendation


def test_pyxab_leaves_the_global_state_alone():
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    peer = find_algorithm("pyxab:HCT")(bounds=[(0, 1)] * 2, seed=1)
    for _ in range(50):
        peer.tell(peer.ask(), 0.5)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_bbob_has_fresh_noise_and_a_known_optimum():
    first, second = (find_problem("bbob:f=8,d=3,instance=1")(seed=seed) for seed in (1, 2))
    assert first.mean(first.optimum) == pytest.approx(0, abs=1e-9)
    assert first.mean([0, 0, 0]) == second.mean([0, 0, 0])
    assert first([0, 0, 0]) != second([0, 0, 0])


@pytest.mark.parametrize(
    ("algorithm", "problem", "message"),
    [
        ("nowhere:Thing", "sphere", "cannot import nowhere"),
        ("math:nothing", "sphere", "has no 'nothing'"),
        ("json:loads", "sphere", "must take"),
        ("pyxab:Nope", "sphere", "one of HCT"),
        ("HOO", "cube:d=2", "must be sphere"),
        ("HOO", "sphere:q=2", "takes dim, p"),
        ("HOO", "sphere:d=two", "must be a number"),
        ("HOO", "sphere:noise=gaussian", "needs each loss in"),
    ],
)
def test_bad_input_gets_a_message(algorithm, problem, message):
    with pytest.raises(ValueError, match=message):
        run_rate(algorithm, problem, 100, runs=2)
