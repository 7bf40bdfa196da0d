"""What each guard is worth: the verdicts that would be given if it were switched off."""

import math
from collections import Counter
from unittest.mock import patch

from ratecheck import check_rate
from ratecheck.harness.checks import decide, guards, line
from ratecheck.harness.checks.decide import Question

from .__main__ import SETS, questions

SEEDS = [1, 2, 3, 4, 5]


def _never(*_: object) -> None:
    return None


SWITCHES = {
    "closing": (Question, "_is_closing", _never),
    "rough-exact": (Question, "_is_ragged", _never),
    "logarithm-likely": (decide, "LOG_ODDS", math.inf),
    "nears-zero": (decide, "FAR_FALL", 1e-300),
    "rare-runs": (line, "rare_runs", _never),
    "quantile-jumps": (guards, "_quantile_may_jump", _never),
    "flat-passes": (guards, "_flat_would_pass", _never),
}


def main() -> None:
    counts, total = Counter(), 0
    for case in SETS["first"] + SETS["held-out"]:
        for _, by, claim, axes, values in questions(case, SEEDS):
            total += 1
            if check_rate(axes, values, claim, **case.options).verdict != "inconclusive":
                continue
            for name, switch in SWITCHES.items():
                with patch.object(*switch):
                    verdict = check_rate(axes, values, claim, **case.options).verdict
                if verdict != "inconclusive":
                    counts[name, (verdict == "violated") == bool(by)] += 1
    print(f"Of {total:,} verdicts:\n\n| Guard | Wrong ones prevented | Right ones lost |")
    print("|---|---|---|")
    for name in SWITCHES:
        print(f"| `{name}` | {counts[name, False]} | {counts[name, True]} |")


if __name__ == "__main__":
    main()
