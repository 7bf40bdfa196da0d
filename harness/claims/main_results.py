"""The main results of each source in plain words, with the claims that put them to the test."""

from ..core.stored import MainResult

_RESULTS = {
    "Rolet (2010), Elements for Learning and Optimizing Expensive Functions": {
        "Tree search (BAAL) approaches the best possible choice of queries, and beats asking at "
        "random.": ["active/baal/beats-passive", "active/baal/reaches-optimum"],
        "Labelling in batches gains in proportion to their size up to the dimension, and only "
        "logarithmically beyond it.": [
            "batch/at-most-logarithmic/boxes-d8",
            "batch/theorem-4",
            "batch/theorem-2/boxes",
        ],
        "No noisy optimiser comes within ε of the optimum in fewer than order 1/ε evaluations.": [
            "lower/theorem-5/sphere/p1-c0-d2",
            "lower/theorem-5/eq-8.1/points-6",
        ],
        "R-EDA needs 1/ε, 1/ε² or 1/ε⁴ evaluations, by the shape of the peak, without being told "
        "that shape.": [f"reda/rate/p{p}-c{c}-d2" for p in (1, 2) for c in (0, 0.5)],
        "Regression (QLR) needs 1/ε² evaluations on the flattest sphere, if its optimum is at the "
        "centre, while UH-CMA diverges there.": [
            "qlr/centred/p2-c0.5",
            "uhcma/diverges/bernoulli-offset",
        ],
        "With a dozen evaluations, planning them by tree search (OUCT) beats random points.": [
            "ouct/beats-random/d2"
        ],
    },
    "Bubeck, Munos, Stoltz and Szepesvári, Bandit View on Continuous Stochastic Optimization": {
        "If the smoothness near the maximum is known, HOO's regret grows as √n. Runs can show that "
        "in dimension 1.": ["hoo/rate/known-d1"],
        "That exponent is the same in every dimension. This is shown on HCT, a leaner form of "
        "HOO, and the constant grows exponentially.": ["hct/known/to-d3"],
        "With n evaluations, the maximum is found to a precision of 1/√n.": [
            "hct/precision",
            "hoo/simple-regret",
        ],
        "Underestimating the smoothness costs a worse exponent, which grows with the dimension.": [
            "hct/underestimated",
            "hoo/near-optimality/beta1-d2",
        ],
        "Overestimating it loses the guarantee: HOO can then miss the maximum.": [
            "hoo/overestimated/linear-regret"
        ],
        "On the hardest Lipschitz function, the precision is only n^(-1/(d + 2)).": ["hct/minimax"],
    },
}
MAIN_RESULTS = [
    MainResult(source=source, words=words, claims=claims)
    for source, results in _RESULTS.items()
    for words, claims in results.items()
]
