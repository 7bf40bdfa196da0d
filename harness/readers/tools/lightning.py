"""The settings that Lightning saves beside a run's metrics."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

from ..sheet import Sheet, reading

MAX_SETTINGS = 10_000  # aliases can make a small file hold any number


def with_hyperparameters(sheet: Sheet, folder: Path) -> Sheet:
    if not (path := folder / "hparams.yaml").is_file():
        return sheet
    try:  # this loader makes only text, lists and dictionaries, whatever the tags say
        tree = yaml.load(reading(path, lambda: path.read_text("utf-8")), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{path} is not YAML: {' '.join(str(error).split())}") from None
    own = dict(islice(_leaves("hparams", tree or {}), MAX_SETTINGS))

    def load(as_typed: Collection[str]) -> Any:
        return sheet.load({*as_typed} - {*own}).assign(**own)

    return replace(sheet, columns=[*sheet.columns, *own], load=load)


def _leaves(name: str, tree: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(tree, dict | list):
        yield name, tree
        return
    for key, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield from _leaves(f"{name}.{key}", branch)
