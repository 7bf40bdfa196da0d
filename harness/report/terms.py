"""The report's terms, for a reader from another field."""

from ..core.stored import FARTHEST

VERDICTS = {
    "consistent": "The data agree with the claim on the range measured, and the same check caught "
    "its control, if it has one. An experiment proves no theorem.",
    "weak": "The claim passed, but that says little: an algorithm that learns nothing passes too, "
    f"or the bound is over {FARTHEST} times away from the measurement.",
    "erratum shown": "A published statement is violated, while its corrected form holds.",
    "not reproduced": "A published finding fails on other data, or on our own rebuilding of the "
    "method. That shows no error in its source.",
    "refuted": "A test expected this claim to be violated, and it was.",
    "inconclusive": "The data cannot tell, which is never a pass. It is called foreseen if the "
    "claim said beforehand that no affordable run would decide it.",
    "unexpected": "The verdict is the opposite of the one expected. A violation stands only if a "
    "second experiment, with fresh seeds, repeats it.",
    "error": "The experiment or its check crashed, so nothing was judged.",
}
NOTATION = {
    "Theorem": "The claim is a published mathematical statement, or its correction.",
    "Replication": "The claim repeats a published experiment.",
    "Description": "The claim is our own statement, or has a band that we drew from the data.",
    "O(f)": "In the long run, the quantity is at most a constant times f. With O(n^-1/2), four "
    "times the work halves the bound.",
    "Ω(f)": "In the long run, it is at least a constant times f.",
    "Θ(f)": "Both hold, so it grows or falls just as f does.",
    "O~(f)": "This is O(f) with one more factor of log n allowed, and is also written Õ(f). "
    "A tilde on Ω or Θ allows the same on each side claimed.",
    "O_p(f)": "This is O(f) in most runs. It is judged on a quantile, and not on the mean.",
    "Slope": "It is the exponent measured: the slope on logarithmic axes, fitted on a range called "
    "the window. For exp(-c n) it is -c. The number after ± is half the width of its 95% interval.",
    "Control": "It is a broken algorithm, or a bound that is too strong. The same check must catch "
    "it, by finding it violated. For an erratum it is the corrected form, which must hold.",
    "Sharpness": "It says how small an error the check would see: an error in the exponent, the "
    "factor between a bound and the measurement, or a difference. Smaller is sharper.",
    "Regret": "It is the loss against the best possible choice. Simple regret is that of the final "
    "recommendation, and cumulative regret is the sum over all choices made.",
    "Baseline": "It is a set of earlier results, saved for comparison. A curve that has moved away "
    "from it fails even if it got better, because a bug can make an algorithm look faster.",
}
