"""The one table from a finding's name to its sentence. No check reads or edits these."""

from collections.abc import Callable

from . import phrases
from .words import at_place, between, counted, listed, number, plus_minus

SENTENCES: dict[str, str | Callable[..., str]] = {
    # What was measured
    "trend": phrases.trend,
    "fitted": phrases.fitted,
    "orders": phrases.local_orders,
    "starts-late": phrases.cut("starts late"),
    "ends-early": phrases.cut("ends early"),
    "peaks": "The curve oscillates, so its peaks are judged.",
    "constant": "On what was measured, the constant is {constant:n}, which {place:place} needs.",
    # The model's verdicts
    "inside": "",
    "ruled-out": phrases.ruled_out,
    "unseen": "A failure that occurs in under {share:share} of runs could have been missed.",
    "outside": lambda error, **found: f"At its end, the slope is {phrases.excess_of(**found)}.",
    "pace": lambda side: f"The curve falls {'more slowly' if side > 0 else 'faster'} than that.",
    "pace-changes": "The curve has not settled: its pace still changes. Extend the range.",
    "stalls": "The curve has stopped falling.",
    "logarithm-missing": "The {side:side} bound lacks a logarithmic factor, which the data show.",
    "check-assumptions": (
        "Check the code and the claim's assumptions, and whether the rate sets in later."
    ),
    "noisy": phrases.noisy,
    "unsettled": lambda **found: (
        f"The curve has not settled: its slope heads for {phrases.excess_of(**found)}. "
        "More runs would help less than a longer range."
    ),
    "border": lambda **found: (
        f"The result is too close to call, since the slope is {phrases.excess_of(**found)}."
    ),
    "late-doubt": (
        "The curve keeps to the claimed {side:side} bound so far, but its end leaves room for a "
        "turn. Extend the range, or add runs."
    ),
    "rough": (
        "The curve has bumps that are far larger than its noise, so its rate is unclear. Use a "
        "longer range, or give step_base if the curve is a staircase."
    ),
    "rough-exact": (
        "The curve is too rough to judge as exact, since its slope jumps from point to point. If "
        "it is random, give several runs with seeds of their own. If it oscillates, say that it is "
        "exact, and give every step."
    ),
    "no-decay": "The noise hides whether the curve still falls at its end. Add runs.",
    # What the data suggest
    "named": phrases.named,
    "separating": lambda axis, end: (
        f"A range up to {axis} = {number(end)} would tell the first two apart."
        if end
        else "It would take more runs or a far longer range to tell them apart."
    ),
    "floor": "No formula fits, because the curve levels off at a floor near {level:n}.",
    "levels-off": (
        'If its limit is not 0, give --optimum, as a number or "unknown". If that level is '
        "round-off, give --floor. If you took absolute values of noisy errors whose mean is what "
        "counts, keep their signs."
    ),
    "regime": (
        "No one formula fits, because the regime changes near {place:place}. The slope turns from "
        "{slopes[0]:z.2f} toward {slopes[1]:z.2f} there."
    ),
    "not-settled": (
        "No formula fits, because the curve has not settled. Its slope has moved from "
        "{slopes[0]:z.2f} to {slopes[1]:z.2f}, so extend the range."
    ),
    "no-limit": "The changes do not clearly fall, so the values may have no limit.",
    "rare-runs-hide": "Rare runs make most of the mean, so no formula is named. Try the median.",
    "nothing-to-name": "There are too few runs or checkpoints to name a formula.",
    "along": "That is along {axis}.",
    "no-product": (
        "No product of one factor for each axis fits, because the rate along one axis depends on "
        "the others."
    ),
    "late-product": (
        "That holds as {axis} grows. Near {place:place} a further term shows, so paste it with "
        'asymptotic="{axis}".'
    ),
    "three-grids": (
        "The observed order is {order:.3g}. Three grids cannot show that it has settled, and the "
        "interval below is the grid convergence index."
    ),
    "limit": phrases.estimated_limit,
    "order": lambda label, orders, rate: (
        f"From step to step, the {label} falls with the orders {listed(map(number, orders[-4:]))}"
    ),
    "scattered": "The points lie on no grid, so all exponents were fitted at once.",
    "power": "The exponent is {slope:.3f} (95% interval {interval[0]:.3f} to {interval[1]:.3f}).",
    "law": lambda terms: "The fitted distance to the limit is {}.".format(
        " + ".join(f"{number(c)} * {text}".replace(" * 1/", "/") for c, text in terms)
    ),
    "no-law": "Neither a sum of powers nor their product fits these runs.",
    "other-form": "The claim's terms do not fit these runs, whatever their exponents are.",
    # Running times
    "caches": ("Caches can add as much as a logarithm does, so n cannot be told from n log n."),
    "caches-or-growth": lambda **found: (
        f"The slope heads for {phrases.excess_of(**found)}. Caches or a fixed cost "
        "could explain that. Use larger sizes."
    ),
    "fixed-cost": "The cost has hardly grown, so its fixed part may hide it. Use larger sizes.",
    "steep-end": "Over its last steps, the exponent is {excess:.2f} outside the claimed bound.",
    "if-timing": (
        "If these are running times, caches could explain that: use measure_time, or give --timing."
    ),
    "too-slow": (
        "The range ends at {place:place}, because larger calls would take too much of the "
        "{seconds:g} s that were allowed."
    ),
    # What was done to the runs
    "identical": (
        "All {runs} runs are identical, so they count as one deterministic curve. If they should "
        "be random, give each its own seed."
    ),
    "copies": (
        "Only {distinct} of the {runs} runs are distinct, and the copies do not count as evidence. "
        "Give each run its own seed."
    ),
    "unknown-limit": (
        "The limit is unknown, so the changes between checkpoints were judged. That shows how fast "
        "the values approach their own limit, but not whether it is the right one."
    ),
    "best-so-far": (
        "These are best-so-far values. They use knowledge that a noisy optimiser lacks, and show a "
        "faster rate than its recommendation has."
    ),
    "signed": "Some values are negative, so the size of their mean is judged.",
    "in-probability": "A rate in probability is judged on the 0.9 quantile.",
    "holes": lambda places, count: (
        f"The grid has no values at {'; '.join(map(at_place, places))}"
        + f"; and {count - len(places):,} more" * (count > len(places))
        + ". The rest was used."
    ),
    "no-shared-place": "The groups share no place on their further axes.",
    "no-shared-range": "The groups share no range, so none is ahead.",
    "compared-at": "The groups are compared at {place:place}.",
    "interpolated": "Their checkpoints differ, so runs were interpolated to compare them.",
    # The guards
    "later-half": "The whole curve breaks the claim, but its later half alone does not.",
    "logarithm-likely": (
        "The data prefer the {side:side} bound with a further logarithmic factor. Check whether "
        "the claim lacks one."
    ),
    "logarithm-hides": (
        "On this range the claim's logarithms could hide half an order. Extend this axis."
    ),
    "nears-zero": "The curve has not fallen far enough to rule out a change of sign. Extend it.",
    "constant-or-growth": (
        "The runs are too noisy to tell logarithmic growth from an added constant. Add more runs."
    ),
    "growth-outside": (
        "The curve is within the claim so far, but its growth from one checkpoint to the next is "
        "not. Extend the range."
    ),
    "one-curve": (
        "A single run cannot show how much the result varies by chance. Give more runs or, if the "
        "method is deterministic, say so with exact=True or --exact."
    ),
    "mean-unclear": (
        "The runs are too noisy to tell the mean from zero at some late checkpoints. That needs at "
        "least {runs:,.0f} runs, or a range that ends earlier."
    ),
    "few-checkpoints": (
        "There are too few usable checkpoints. It takes {needed}, and these runs have {found}."
    ),
    "few-runs": "There are too few runs. A verdict needs {needed:,} at least, and often far more.",
    "few-decades": (
        "The range is too short, at {found:.1f} decades (factors of ten). Extend it to {needed:g} "
        "or more."
    ),
    "rare-runs": (
        "Most of the mean comes from about {effective:.0f} of the {runs:,} runs, so its rate "
        'cannot be trusted. Judge a quantile, such as statistic="median".'
    ),
    "quantile-jumps": (
        "The quantile breaks the claim, but its confidence bound does not, so this may be chance. "
        "Add more runs."
    ),
    "cut-hides": (
        "The claimed {side:side} bound may fail unseen, because some late checkpoints could not be "
        "used. Find out why, or choose checkpoints that end earlier."
    ),
    "blind": (
        "On this range a pass would say too little, since an exponent that is wrong by {blind:.2f} "
        "would pass too (max_blind allows {most:g}). Only a longer range helps."
    ),
    "flat-passes": (
        "On this range the claim is so close to a flat curve that a pass would say nothing. Try to "
        "extend the range, or check a bound with its constants."
    ),
    "below-envelope": (
        "The runs stay below the theorem's bound, constants included, but they do not show its "
        "rate yet. Only a longer range can show it."
    ),
    # Several axes
    "by-axis": phrases.by_axis,
    "exponents": lambda slopes: "The measured exponents are {}.".format(
        listed(f"{slope:.2f} in {name}" for name, slope in slopes.items()) or "unknown"
    ),
    "edge": "The slope is that at {place:place}.",
    "ratio-bounded": "Along {axis}, the worst ratio to the claim does not grow.",
    "ratio-grows": (
        "No one constant serves: the {side:side} bound's constant must change by a factor of "
        "{rise:n} along {axis}, and is worst at {place:place}."
    ),
    "ratio-rises": (
        "The ratio to the claim is still changing at {place:place}, but only by a factor of "
        "{rise:n} so far. Extend this axis."
    ),
    "holds-in-the-limit": "As {axis} alone grows, at each value of the others, the claim holds.",
    "fails-in-the-limit": "It also fails as {axis} alone grows.",
    "at-each": "The claim holds at {passed} of the {count} values of {free:list}.",
    "free-constant": "The claim's constant may depend on {axis} in any way.",
    "in-exponent": "It is part of the exponent of {axis}, whose rate was judged at each value.",
    "cell-failed": (
        "Runs failed at {place:place}, so no constant serves there. If the theorem excludes such "
        "points, say so with where."
    ),
    "term-hidden": (
        "On this grid the claim's other terms hide the one in {axis}. Take the other axes further."
    ),
    "factor-unknown": (
        "The factor in {axis} cannot be checked while {unknown} is unknown. Leave the factor out "
        "of the claim, or give that constant."
    ),
    "axis-ignored": (
        "The values do not change with {axis}, so a pass would say nothing about it. If it is a "
        'chance of failure, pass failure="{axis}".'
    ),
    # The search for the hardest instance
    "instances": "At each checkpoint, at least {tried:,} instances were tried.",
    "counter-example": "The counter-example is {place:place}, and {call} runs it once.",
    "moves": lambda name, axis, slope, sign: (
        f"The worst {name} {'grows' if sign * slope > 0 else 'falls'} as {axis}^{slope:.2f}."
    ),
    "search-may-miss": (
        "The hardest instances that were found break only the lower bound, and harder ones may "
        "have been missed. Narrow or widen the ranges in worst."
    ),
    # Checks with constants
    "limits": phrases.limits,
    "within": phrases.kept("The {} is within what the claim allows"),
    "beyond": phrases.kept("The {} is outside what the claim allows"),
    "ahead": phrases.kept("As claimed, the first has the smaller mean"),
    "behind": phrases.kept("Against the claim, the first has the larger mean"),
    "names": "The first is {first}, and the second is {second}.",
    "check-constants": "Check the code, and the claim's constants and assumptions.",
    "unknown-value": (
        "The {subject} is unknown, because some runs crashed or were cut off. Find out why, or let "
        "them run for longer."
    ),
    "near-limit": "The runs are too noisy to tell whether the claim holds. Add more runs.",
    "may-be-tight": (
        "If the bound is exactly tight, give a tolerance such as 0.05 instead of more runs."
    ),
    "tie": (
        "The two are tied, with equal values in every run at one checkpoint or more. Check that "
        "they are different methods, or compare them where they differ."
    ),
    "factor": phrases.nearest_factor,
    "no-factor": "The bound and the measurement have no finite ratio.",
    "distance": "At its nearest, the bound is {distance:n} from the measurement.",
    "difference": lambda size, share: (
        f"A pass rules out a difference of more than {number(size)} "
        f"from the target{phrases.of_it(share)}"
        if size
        else "A pass rules out any difference from the target."
    ),
    "lead": lambda size, share: (
        f"These runs would show a lead of {number(size)} or more "
        f"over the other's mean{phrases.of_it(share)}"
    ),
    "no-lead": "The difference is unknown, because some runs crashed or were cut off.",
    # Speed-ups
    "speeds": lambda sizes, speeds: (
        f"Batches of {listed(map(str, sizes))} have the relative speeds "
        f"{listed(map(number, speeds))}."
    ),
    "unfinished": "Some runs never reached the finer tolerance. Allow them more rounds.",
    "few-rounds": (
        "Only {rounds:n} rounds lie between the two tolerances, which is too few to measure a "
        "speed. Set them farther apart."
    ),
    "linear-or-not": (
        "A logarithmic gain could reach a speed of {speed:n} too, so the two regimes cannot be "
        "told apart. A larger dimension would separate them."
    ),
    "still-gaining": (
        "The speed-up still grows faster than size^{exponent:g}, which can happen for batches not "
        "far above the dimension. Only larger batches can decide."
    ),
    "least-speed": "A pass rules out a speed below {speed:n}, and so any logarithmic gain.",
    "most-gain": (
        "A pass rules out a gain that grows as size^{exponent:g} or faster, and a gain of under "
        "{least:share}."
    ),
    # Comparisons
    "leads": lambda ahead, behind, place: (
        f"{ahead} is ahead of {behind} "
        + (f"from {at_place(place)} on." if place else "at the last checkpoint.")
    ),
    "winner": lambda leader, runner_up, at, margin, interval: (
        f"{leader} leads at {at_place(at)}, by {plus_minus(margin, interval)} over {runner_up}."
    ),
    "no-winner": lambda why, is_pair: "No group is shown to lead. " * (not is_pair) + why,
    "limits-unknown": "The limits are unknown, so the lower value need not be the better one.",
    "no-leader": phrases.no_leader,
    # Running until decided
    "no-start": (
        "Not even a first run at the cheapest checkpoints finished in the {seconds:g} s that were "
        "allowed. If your function must first compile or load something, allow more time for that."
    ),
    "no-run": "No run reached the end of the range in time. Allow more, or shorten the range.",
    "out-of-memory": "Measuring stopped because a longer range could need too much memory.",
    "out-of-time": lambda seconds, needed: (
        f"Measuring stopped at the time limit of {seconds:.3g} s, so more time may get further."
        + f" The next step would take about {number(needed, 2)} s." * bool(needed)
    ),
    "may-turn": (
        "So far the claim looks {verdict}, but the curve may still turn. Extend the range."
    ),
    "end-noisy": "The end of the range is too noisy to show that the trend goes on. Add runs.",
    "reached": lambda fewest, most, design: (
        f"This result rests on {between(fewest, most)} run{'s' * (most > 1)} "
        f"{'at each checkpoint ' * (fewest < most)}{design}."
    ),
    "reused": lambda runs: (
        f"The store gave {counted(runs, 'earlier run')} of the same code and seed."
    ),
    "range-failed": "A longer range could not be run: {error}",
    "fixed-checkpoints": (
        "Measuring stopped because the checkpoints are fixed. Give only their two ends, as a "
        "tuple, to let the range be extended."
    ),
    "at-limit": "Measuring stopped at the built-in limit on the number of runs or on the range.",
    "no-use": "Measuring stopped because more of the same runs would not help.",
    # In `ratecheck verify`
    "crashed": "{error}",
    "control-crashed": "The control could not be judged: {error}",
    "weak-control": lambda is_erratum, control, verdict: (
        "This check has not shown that it can tell true from false, because its control, "
        f"{'the corrected statement' if is_erratum else 'a case that is false on purpose'}, came "
        f"out {control}. "
        + (
            "Make the check sharper, or the control more clearly false. "
            if control == "consistent"
            else "The control's own reason says what to change. "
        )
        + f"Without the control, the verdict would be {verdict}."
    ),
    "confirmed": "A second experiment, with fresh seeds on {grid} grid, confirms the violation.",
    "second-crashed": (
        "The claim failed once, but a second experiment could not be judged: {error} The first "
        "experiment follows."
    ),
    "not-repeated": (
        "The claim failed once, but a second experiment, with fresh seeds on {grid} grid, was "
        "{verdict}, so the violation does not stand. If this recurs with other seeds, extend the "
        "range. The first experiment follows."
    ),
}
