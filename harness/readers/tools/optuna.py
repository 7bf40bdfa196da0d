"""The table of optuna's `trials_dataframe`."""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from ..long import read_table
from ..sheet import Sheet, frame_sheet
from ..table import Choices, Table, identities
from .pycma import NOISY, true_values

_OBJECTIVE = re.compile(r"value|values?_.+")  # with metric names, value_loss; or values_0, ...
_OWN = re.compile(r"number|state|duration|(?i:unnamed).*|(datetime|params|\w+_attrs)_.+")


def wrote(sheet: Sheet) -> bool:
    return {"number", "state"} <= {*sheet.columns} and any(map(_OBJECTIVE.fullmatch, sheet.columns))


def read(sheet: Sheet, choices: Choices) -> list[Table]:
    truth, parameters = sheet.named(choices.y, "--y")[:1], _parameters(sheet)
    objective = _objective(sheet, truth, choices)
    if choices.maximize is None:
        raise ValueError(f"{sheet.name} states no direction: give --minimize or --maximize")
    runs = sheet.named(choices.run, "--run") or sheet.find(["study", "seed", "run"])
    groups = sheet.named(choices.by, "--by")
    added = {c for c in sheet.columns if not (_OWN.fullmatch(c) or _OBJECTIVE.fullmatch(c))}
    keys = [c for c in sheet.columns if c in {*added, *runs, *groups} - {*truth}]
    trials = sheet.load(keys).dropna(how="all")
    n = pd.Series(sheet.checkpoints(trials["number"]) + 1, trials.index)
    # A table may hold several studies, which its columns name or which follow one another.
    named = pd.Series(identities(trials, [c for c in keys if c in (*runs, *groups)]), trials.index)
    starts = (n.groupby(named, observed=True).diff() <= 0) & (n.duplicated().any())
    if starts.mean() > 0.25:
        raise ValueError(f"{sheet.name} mixes several studies: name their column with --run")
    studies = named.astype(str) + starts.groupby(named, observed=True).cumsum().map(" {}".format)
    is_complete = (trials["state"] == "COMPLETE") & trials[objective].notna()  # and not pruned
    if trials.empty or {*studies} != {*studies[is_complete]}:
        raise ValueError(f"{sheet.name} has a study with no complete trial")
    rows = trials.assign(trials=n, studies=studies)[is_complete].sort_values(["studies", "trials"])
    observed = pd.Series(choices.errors(sheet.numbers(rows[objective])), rows.index)
    is_record = (observed <= observed.groupby(rows["studies"]).cummin()).to_numpy()
    leaders = sheet.block(rows[is_record], truth or parameters)
    values = (leaders[:, 0] if truth else true_values(leaders, choices))[is_record.cumsum() - 1]
    y = "best-so-far value" if truth == [objective] else "true value"
    settings = {"objective": objective, "parameters": len(parameters)}
    kept = ["trials", "studies", *(key for key in keys if key in groups or key not in runs)]
    long = frame_sheet(sheet.name, rows[kept].assign(**settings, **{y: values}), rows.index)
    notes = ["Read as optuna's trials: the true value of the trial that was observed best so far."]
    if not truth:
        order = ", ".join(column.removeprefix("params_") for column in parameters)
        notes.append(f"The function gets the parameters in the order {order}.")
    if skipped := len(trials) - len(rows):
        notes.append(f"In {sheet.name}, {skipped} failed or pruned trials only count toward n.")
    own = replace(choices, x="trials", y=y, run="studies")
    return read_table(replace(long, settings=[*settings]), own, *notes, naming="local")


def _objective(sheet: Sheet, truth: list[str], choices: Choices) -> str:
    """Find the column that says which trial looked best."""
    found = (
        ["value"] if "value" in sheet.columns else [*filter(_OBJECTIVE.fullmatch, sheet.columns)]
    )
    if truth and truth[0] in found:
        return truth[0]
    if len(found) > 1:
        raise ValueError(
            f"{sheet.name} is optuna's log of several objectives, so no one trial is the best. "
            f"To follow one that has no noise, give --y {' or --y '.join(found)}."
        )
    if not (truth or choices.function):
        raise ValueError(
            f"{NOISY.format(source=sheet.name, tool='optuna')}, or name a column of true values "
            f"with --y. If the objective has no noise, give --y {found[0]}."
        )
    return found[0]


def _parameters(sheet: Sheet) -> list[str]:
    """Order the parameters. optuna puts x10 before x2, but any other order is the user's own."""

    def by_number(name: str) -> list[Any]:
        return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", name))]

    columns = [column for column in sheet.columns if column.startswith("params_")]
    return sorted(columns, key=by_number) if columns == sorted(columns) else columns
