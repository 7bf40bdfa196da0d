"""What users of other tools have reported, on inputs of our own. Names give project and number."""

import pickle
import sys

import cloudpickle
import numpy as np
import pandas as pd
import pytest

from ratecheck.algorithms import CLOP, HOO, QBC, QLR, REDA, UCB, UHCMA, Arms, Function, Sphere
from ratecheck.harness import check_rate, fit_rate, run_rate
from ratecheck.harness.claims import Experiment
from ratecheck.harness.runner.gather import Gatherer
from ratecheck.harness.runner.names import find_algorithm
from ratecheck.harness.runner.store import Store
from ratecheck.harness.runner.trial import Trial
from ratecheck.harness.runner.workers import Workers

cloudpickle.register_pickle_by_value(sys.modules[__name__])
N = np.geomspace(10, 1e5, 17)
NOISE = np.random.default_rng(0).lognormal(0, 0.1, (30, 17))


def long_table(values, column="error"):
    return pd.DataFrame(
        {"run": np.repeat(range(30), 17), "n": np.tile(N, 30), column: values.ravel()}
    )


def test_big_o_59_linear_data_with_noise_is_never_called_something_else():
    studies = N * np.random.default_rng(0).normal(1, 0.1, (200, 30, 17))
    others = [result for study in studies if not (result := check_rate(N, study, "Theta(n)"))]
    # Noise looks like a bend in about one study of twenty, and the drift guard then holds back.
    assert {result.cause for result in others} <= {"drift"}
    assert len(others) <= 20
    assert check_rate(N, studies[0], "Theta(n^3)").verdict == "violated"


def test_big_o_45_power_laws_and_exponentials_are_told_apart():
    curves = {"Theta(n^-3)": N**-3 * NOISE, "Theta(exp(-c n))": np.exp(-N / 5e3) * NOISE}
    for claim in curves:
        for truth, values in curves.items():
            assert check_rate(N, values, claim).verdict == (
                "consistent" if claim == truth else "violated"
            )


def test_rliable_20_swapped_axes_and_single_runs_are_refused():
    for values, message in [((NOISE / N).T, "transposed"), (NOISE[:1] / N, "single run")]:
        with pytest.raises(ValueError, match=message):
            check_rate(N, values, "O(1/n)")


def test_rliable_22_runs_of_different_lengths_are_counted_at_each_checkpoint():
    rows = [(run, n, 1 / n) for run, end in enumerate([3, 1146, 11545]) for n in range(1, end + 1)]
    fit = fit_rate(pd.DataFrame(rows, columns=["run", "n", "error"]), "O(1/n)").groups[""]
    assert fit.verdict == "inconclusive"
    assert "Of 3 runs, there are 2 at 10," in fit.notes[-1]
    assert "1 at 1.15e4. The others count as crashed" in fit.notes[-1]


def test_pycma_221_interleaved_optimisers_with_seed_0_do_not_interfere():
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    twins = [(UHCMA([(0, 1)] * 2, seed=0), np.random.default_rng(1)) for _ in range(2)]
    for optimizer, rng in twins * 300:
        optimizer.tell(optimizer.ask(), rng.random())
    assert twins[0][0].recommend().tolist() == twins[1][0].recommend().tolist()
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_pycma_274_re_evaluations_go_through_ask_and_are_counted():
    optimizer, rng, asked = UHCMA([(0, 1)] * 2, seed=0), np.random.default_rng(0), set()
    for _ in range(500):
        asked.add(optimizer.ask().tobytes())
        optimizer.tell(optimizer.ask(), rng.random())
    assert len(asked) < optimizer.evaluations == 500


def test_nevergrad_1063_the_luckiest_observation_is_scored_by_its_truth():
    problem = Function(lambda x: x[0] ** 2, [(-1, 1)], [0], sigma=1)
    factory = find_algorithm("optuna:Random")
    assert Trial(factory, problem)(np.array([100.0]), np.random.default_rng(0))["simple regret"] > 0
    assert "luckiest" in factory.func.recommendation


@pytest.mark.slow
def test_nevergrad_1572_an_algorithm_that_ignores_its_seed_is_noticed():
    def fickle(objective, bounds, budget, seed):
        return np.random.default_rng().random(1)

    for _ in range(2):
        notes = run_rate(fickle, "sphere:d=1", 100, runs=2).groups[""].notes
        assert "The same seed gave two different runs." in notes


@pytest.mark.parametrize("make", [HOO, REDA, QLR, CLOP, UHCMA])
def test_nevergrad_444_a_recommendation_before_any_ask_is_the_start(make):
    assert make([(2, 4), (0, 1)]).recommend().tolist() == [3, 0.5]


def test_coco_2249_measuring_draws_no_noise():
    def final(checkpoints):
        return Trial(CLOP, Sphere)(np.array(checkpoints), np.random.default_rng(0))["distance"][-1]

    assert final([10, 30, 100, 300]) == final([300])


def test_coco_168_a_best_so_far_column_is_labelled():
    notes = fit_rate(long_table(NOISE / N, "best_so_far")).groups[""].notes
    assert any("faster rate than its recommendation" in note for note in notes)


@pytest.mark.slow
def test_benchopt_807_reordering_still_finds_the_stored_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("RATECHECK_CACHE", str(tmp_path))
    experiments = [Experiment(lambda n, rng, k=k: {"error": n * k}, [1, 2], 2) for k in (1, 2)]
    with Workers(1) as workers:
        for order, reused in [(experiments, 0), (experiments[::-1], 2)]:
            store = Store()
            evidence = Gatherer(workers, store, is_users=True).gather(
                "", {e: e.plan("quick", 0) for e in order}
            )
            assert store.reused == reused
            assert evidence[experiments[1]["error"]].values.tolist() == [[2, 4]] * 2


def test_iohexperimenter_39_shards_merge_and_copies_are_left_out(tmp_path):
    table = long_table(NOISE / N)
    for job, part in enumerate([table[table.run < 20], table[table.run >= 15]]):
        (tmp_path / f"job{job}").mkdir()
        part.to_csv(tmp_path / f"job{job}/runs.csv", index=False)
    fit = fit_rate(tmp_path).groups[""]
    assert (fit.runs, fit.slope) == (30, pytest.approx(fit_rate(table).slope))
    assert "85 duplicate rows" in " ".join(fit.notes)


def test_mabwiser_10_untried_arms_are_tried():
    policy = UCB(3)
    policy.tell(policy.ask(), 1)
    policy.run(Arms([0.1, 0.5, 0.9], seed=0), 300)
    assert 0 < policy.counts[0] < policy.counts[1] < policy.counts[2]


def test_scikit_activeml_586_a_batch_never_repeats_an_instance():
    learner = QBC(3, pool=np.random.default_rng(0).normal(size=(6, 3)).repeat(5, axis=0), seed=0)
    assert len(np.unique(learner.ask_batch(6), axis=0)) == 6
    with pytest.raises(ValueError, match="6 instances left"):
        learner.ask_batch(7)
