"""Theorems that say "for all": one constant, conditions, chances and the hardest instance."""

import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm
from typer.testing import CliRunner

from ratecheck import check_rate, measure_rate, run_rate
from ratecheck.harness.cli import app

N, D = np.geomspace(10, 1e6, 16), np.array([2.0, 8, 32, 128, 512])
EPS = np.geomspace(1, 1e-3, 7)


def noisy(means, runs=100):
    return means * np.random.default_rng(0).lognormal(-0.02, 0.2, (runs, *means.shape))


PRIVATE = {"n": N, "eps": EPS}, noisy(3 / N[:, None] + 3 / (N[:, None] * EPS) ** 2)
TWO_TERMS = {"n": N, "d": D}, noisy(np.sqrt(D / N[:, None]) + D / N[:, None])


def test_a_sum_passes_with_its_constant():
    result = check_rate(*PRIVATE, "Theta(1/n + 1/(n eps)^2)")
    assert result
    assert result.constant == pytest.approx(3, rel=0.1)


def test_a_dropped_term_is_found_where_it_dominates():
    result = check_rate(*PRIVATE, "O(eps^0/n)")
    assert result.verdict == result.parts["eps"].verdict == "violated"
    assert result.worst == pytest.approx({"n": 10, "eps": 1e-3})


def test_a_claim_may_hold_only_in_the_limit_or_under_a_condition():
    result = check_rate(*TWO_TERMS, "O(sqrt(d/n))")
    assert result.verdict == "violated"
    assert "holds-in-the-limit" in [each.name for each in result.details]
    assert check_rate(*TWO_TERMS, "O(sqrt(d/n))", asymptotic="n")
    assert check_rate(*TWO_TERMS, "O(sqrt(d/n))", where="n >= d")


def test_an_omitted_axis_keeps_a_free_constant_and_the_headline_says_so():
    result = check_rate({"n": N, "d": D}, noisy(D / N[:, None]), "O(1/n)", asymptotic="n")
    assert result
    assert "may depend on d" in result.reason.splitlines()[0]


def test_a_logarithm_at_one_edge_is_not_passed_by_the_other():
    means = N[:, None] * (np.log(N)[:, None] + D)
    assert not check_rate({"n": N, "m": D}, noisy(means, 400), "O(n m)")


@pytest.mark.parametrize(
    "claim",
    [
        r"\lesssim \sqrt{d/n} \vee d/n",
        "O(sqrt(d/n) ∨ d/n)",
        "<= C (sqrt(d/n) + d/n)",
        "O(sqrt(d/n) + d/n + exp(-n))",
    ],
)
def test_what_papers_print_is_read(claim):
    assert check_rate(*TWO_TERMS, claim)


def test_a_discount_goes_to_one():
    gamma = 1 - np.geomspace(0.2, 1e-3, 7)
    data = {"T": N, "gamma": gamma}, noisy((1 - gamma) ** -1.5 / np.sqrt(N[:, None]))
    assert check_rate(*data, "Theta(1/((1-gamma)^1.5 sqrt(T)))")
    assert check_rate(*data, "O(1/((1-gamma) sqrt(T)))").verdict == "violated"


def test_what_cannot_be_tested_gets_a_spelling_that_can():
    with pytest.raises(ValueError, match=r"log\(n\)\^"):
        check_rate(N, noisy(1 / N), "O(polylog(n)/n)")


@settings(max_examples=20)
@given(st.floats(0.01, 100), st.floats(0.01, 100))
def test_a_bound_that_is_met_with_equality_passes_and_a_smaller_one_fails(smoothness, radius):
    curve, options = smoothness * radius**2 / (4 * N + 2), {"exact": True}
    options["given"] = {"L": smoothness, "R": radius}
    assert check_rate(N, curve, "<= L R^2 / (4k + 2)", **options).constant == pytest.approx(1)
    assert check_rate(N, curve, "<= L R^2 / (4k + 2)", **options)
    assert check_rate(N, curve, ">= L R^2 / (4k + 2)", **options)
    assert check_rate(N, curve, "<= L R^2 / (4k + 3)", **options).verdict == "violated"


@pytest.mark.parametrize(
    ("claim", "is_loose"),
    [("O(n^-0.5)", True), ("O(1/n)", False), ("<= 100/n", True), ("<= 2/n", False)],
)
def test_the_headline_says_when_a_claim_is_not_tight(claim, is_loose):
    result = check_rate(N, noisy(1 / N), claim)
    assert result
    assert ("not tight" in str(result).splitlines()[0]) == result.is_loose == is_loose


def gaussian(n, rng):
    return abs(rng.normal()) / math.sqrt(n)


def heavy(n, rng):
    return (1 + rng.pareto(2)) / math.sqrt(n)


CHANCES = {"n": (10, 1e4), "delta": [0.3, 0.1, 0.03, 0.01, 0.003]}


@pytest.mark.slow
def test_a_chance_of_failure_judges_the_quantiles_of_one_set_of_runs():
    options = {"failure": "delta", "runs": 8000}
    bound = measure_rate(gaussian, CHANCES, "<= sqrt(2 log(2/delta)/n)", **options)
    assert bound
    true = norm.isf(0.003 / 2) / math.sqrt(2 * math.log(2 / 0.003))
    assert bound.constant == pytest.approx(true, rel=0.1)
    assert measure_rate(gaussian, CHANCES, "O(sqrt(log(2/delta)/n))", **options)
    assert not measure_rate(heavy, CHANCES, "O(sqrt(log(2/delta)/n))", **options)
    assert (
        measure_rate(heavy, CHANCES, "<= sqrt(2 log(2/delta)/n)", **options).verdict == "violated"
    )


def test_an_ignored_chance_is_no_pass():
    values = np.repeat(noisy(N**-0.5)[..., None], 7, axis=-1)
    assert not check_rate({"n": N, "delta": EPS / 2}, values, "O(sqrt(log(1/delta)/n))")


def huber_descent(k, width):
    x = 1.0
    for _ in range(k):
        x -= min(max(x, -width), width)
    return x * x / 2 if abs(x) <= width else width * (abs(x) - width / 2)


def hodges(n, theta, rng):
    mean = theta + rng.normal(size=20) / math.sqrt(n)
    return np.mean((mean * (abs(mean) > n**-0.25) - theta) ** 2)


@pytest.mark.slow
def test_the_search_reaches_the_known_worst_case():
    """Drori and Teboulle (2014), Theorems 3.1 and 3.2."""
    options = {"worst": {"width": (1e-4, 1.0)}, "exact": True}
    result = measure_rate(huber_descent, {"k": [1, 10, 100]}, "<= 1/(4k + 2)", **options)
    assert result
    assert result.measured.values[0] == pytest.approx(1 / (4 * np.array([1, 10, 100]) + 2), 0.01)
    broken = measure_rate(huber_descent, {"k": [1, 10, 100]}, "<= 1/(5k + 2)", **options)
    assert broken.verdict == "violated"
    assert huber_descent(round(broken.worst["k"]), broken.worst["width"]) > 1 / (
        5 * broken.worst["k"] + 2
    )
    assert "huber_descent(" in broken.reason


@pytest.mark.slow
def test_the_search_finds_that_hodges_estimator_is_not_uniformly_efficient():
    result = measure_rate(hodges, {"n": (10, 1e5)}, "O(1/n)", worst={"theta": (0.0, 1.0)}, runs=50)
    assert result.verdict == "violated"
    assert result.worst["theta"] == pytest.approx(result.worst["n"] ** -0.25, rel=0.3)


@pytest.mark.slow
def test_a_problems_option_is_searched_from_python_and_from_the_command_line():
    worst = {"gap": (0.001, 0.4)}
    result = run_rate("UCB", "arms:k=2", 1e4, "O(log(T))", worst=worst, start=100, runs=30)
    assert result.verdict == "violated"
    assert 0.005 < result.worst["gap"] < 0.2
    command = "run UCB --problem arms:k=2 --start 100 --budget 1e4 --runs 30 --worst gap=0.001..0.4"
    done = CliRunner().invoke(
        app, [*command.split(), "--claim", "<= c sqrt(T)", "--given", "c=0.1"]
    )
    assert done.exit_code == 1, done.output
    assert "gap" in done.output


def never_called(n, theta, rng):
    raise AssertionError


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"worst": {"theta": (0.0, 1.0)}, "where": "n < 0"}, "no point"),
        ({"worst": {"theta": (0.0, 1.0)}, "where": "q > 1"}, "q"),
        ({"worst": {"theta": (0.0, 1.0), "phi": (0.0, 1.0)}}, "phi"),
        ({"worst": {"theta": (1.0, 1.0)}}, "range of theta"),
        ({"worst": {"theta": []}}, "theta"),
        ({"worst": {"n": (1, 5)}}, "is an axis"),
        ({"worst": {"theta": (0.0, 1.0)}, "failure": "delta"}, "delta"),
        ({"worst": {"theta": (0.0, 1.0)}, "asymptotic": "m"}, "m"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused_before_any_run(options, message):
    with pytest.raises(ValueError, match=message) as refusal:
        measure_rate(never_called, {"n": (10, 1e4)}, "O(1/n)", **options)
    assert "AssertionError" not in str(refusal.value)


@pytest.mark.slow
def test_a_file_of_claims_may_search_and_keep_its_constants(tmp_path, ratecheck):
    (tmp_path / "claims.py").write_text(
        """
from ratecheck.harness.claims import Claim, Control, Experiment, FollowsRate

def run(k, rng, slope):
    return {"loss": [slope * max(0.0, 1 - each * slope) for each in k]}

LOSS, WORST = Experiment(run, [1, 3, 10, 30], 1, "k")["loss"], {"slope": (0.0, 2.0)}

def bound(claim):
    return FollowsRate(LOSS, claim, options={"exact": True}, worst=WORST)

CONTROL = Control("It is 20% smaller.", bound("<= 1/(5k)"))
CLAIMS = [Claim("prox/bound", "It holds.", "Ours", bound("<= 1/(4k)"), CONTROL)]
""",
        encoding="utf-8",
    )
    done = ratecheck("verify", "--claims", "claims.py", "--out", "out")
    assert done.returncode == 0, done.stdout + done.stderr
    (claim,) = json.loads((tmp_path / "out/results.json").read_text(encoding="utf-8"))["claims"]
    assert (claim["verdict"], claim["control"]) == ("consistent", "violated")
    assert claim["constant"] == pytest.approx(1, abs=0.01)


def test_the_search_follows_a_hard_instance_to_the_end_of_a_long_range():
    def risk(n, theta):  # of a mean that is set to 0 below the threshold sqrt(log(n)/n)
        return theta**2 if n * theta**2 < np.log(n) else 1 / n

    result = measure_rate(risk, {"n": (10, 1e12)}, worst={"theta": (0.0, 1.0)}, exact=True)
    n, found = result.data.n, result.data.value
    assert np.all(found > 0.8 * np.log(n) / n)
