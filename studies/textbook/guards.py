"""What each guard and threshold is worth: the verdicts that it alone withholds."""

import math
from collections import Counter
from unittest.mock import patch

from ratecheck import check_rate
from ratecheck.harness.checks import guards, line, model, straighten, thresholds
from ratecheck.harness.checks.decide import Question
from ratecheck.harness.checks.thresholds import RANDOM

from .__main__ import SETS, questions

SEEDS = [6, 7, 8, 9, 10]


def _never(*_: object) -> None:
    return None


SWITCHES = {
    "later-half": (Question, "_later_half", lambda *_: math.inf),
    "rough-exact": (Question, "_is_ragged", _never),
    "logarithm-likely": (thresholds, "LOG_ODDS", math.inf),
    "nears-zero": (straighten, "FAR_FALL", 1e-300),
    "rare-runs": (line, "rare_runs", _never),
    "quantile-jumps": (guards, "_quantile_may_jump", _never),
    "flat-passes": (guards, "_flat_would_pass", _never),
}
LOOSER = {
    "tolerance 0": (thresholds, "RANDOM", RANDOM._replace(tolerance=0.0)),
    "leeway 0.1": (thresholds, "RANDOM", RANDOM._replace(leeway=0.1)),
    "resolution 0.15": (thresholds, "RANDOM", RANDOM._replace(resolution=0.15)),
    "DOUBT = 0.05": (thresholds, "DOUBT", 0.05),
    "SKEW = 1": (model, "SKEW", 1),
    "SURE_LOG_ODDS = 20": (thresholds, "SURE_LOG_ODDS", 20),
    "RISE = 1": (thresholds, "RISE", 1),
    "SLOW = 0": (straighten, "SLOW", 0),
}


def main() -> None:
    counts, total = Counter(), 0
    for case in SETS["first"] + SETS["held-out"]:
        for _, by, claim, axes, values in questions(case, SEEDS):
            total += 1
            if check_rate(axes, values, claim, **case.options).verdict != "inconclusive":
                continue
            for name, switch in (SWITCHES | LOOSER).items():
                with patch.object(*switch):
                    verdict = check_rate(axes, values, claim, **case.options).verdict
                if verdict != "inconclusive":
                    counts[name, (verdict == "violated") == bool(by)] += 1
    print(f"Of {total:,} verdicts:\n\n| Change | Wrong ones prevented | Right ones lost |")
    print("|---|---|---|")
    for name in SWITCHES | LOOSER:
        print(f"| `{name}` | {counts[name, False]} | {counts[name, True]} |")


if __name__ == "__main__":
    main()
