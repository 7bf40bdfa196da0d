"""Finding claims: every module of `families` lists its CLAIMS, and may list EXHIBITS."""

import difflib
import importlib
import pkgutil
from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from types import ModuleType

from ..checks.thresholds import NIGHTLY_ERROR_BUDGET
from ..core.stored import MainResult, family_of
from ..runner.user_code import import_file
from . import families
from .claim import Claim, Exhibit
from .looks import AS_PLANNED, SHARES
from .main_results import MAIN_RESULTS
from .origins import origin_of
from .quick_profile import is_quick


@dataclass(frozen=True)
class Catalogue:
    claims: list[Claim]
    exhibits: list[Exhibit]
    titles: dict[str, str]  # by family
    registered: int  # claims in the whole profile, before any pattern
    file: str | None = None  # a user's claims file, as it was typed
    reserve: Sequence[Claim] = ()  # of the nightly profile, for a pattern that matches only them
    main_results: Sequence[MainResult] = ()
    shares: Sequence[float] = AS_PLANNED  # of the planned runs, at which a claim is judged
    is_sparing: bool = False  # an exhibit that needs runs is made only if a pattern names it

    @classmethod
    def of(
        cls, modules: Sequence[ModuleType], profile: str, mark: Callable[[Claim], Claim] = copy
    ) -> "Catalogue":
        claims, exhibits, titles = [], [], {}
        for module in modules:
            claims += map(mark, module.CLAIMS)
            exhibits += getattr(module, "EXHIBITS", [])
            title = (module.__doc__ or "").strip().partition("\n")[0].rstrip(".")
            for claim in module.CLAIMS:
                titles.setdefault(family_of(claim.id), title)
        for identifier, count in Counter(item.id for item in claims + exhibits).items():
            if count > 1:
                raise ValueError(f"the id {identifier} is used {count} times")
        reserve = [claim for claim in claims if claim.nightly and profile != "nightly"]
        if profile != "nightly":
            claims = [claim for claim in claims if not claim.nightly]
        else:
            exhibits = [
                replace(e, experiments=[*e.experiments, *e.nightly_experiments]) for e in exhibits
            ]
        exhibits.sort(key=lambda exhibit: not exhibit.leads)
        return cls(claims, exhibits, titles, len(claims), reserve=reserve)

    @property
    def alpha(self) -> float:
        """The profile shares one error budget, so no verdict depends on what else was selected."""
        return NIGHTLY_ERROR_BUDGET / max(1, self.registered)

    def select(self, patterns: Sequence[str]) -> "Catalogue":
        """Keep what matches any pattern. An exhibit brings the claims that it is made from."""
        if not patterns:
            kept = [each for each in self.exhibits if not (self.is_sparing and each.experiments)]
            return replace(self, exhibits=kept)
        ids, spare = _ids(self.claims) + [each.id for each in self.exhibits], _ids(self.reserve)
        chosen = {name for pattern in patterns for name in _matches(pattern, ids, spare)}
        exhibits = [exhibit for exhibit in self.exhibits if exhibit.id in chosen]
        asked = [claim for claim in self.reserve if chosen & {*_ids([claim])}]
        chosen |= {claim.id for exhibit in exhibits for claim in exhibit.claims}
        claims = [claim for claim in self.claims if chosen & {*_ids([claim])}] + asked
        return replace(self, claims=claims, exhibits=exhibits, main_results=())


def built_in_modules() -> list[ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(families.__path__))
    return [importlib.import_module(f"{families.__name__}.{name}") for name in names]


def load_catalogue(claims_file: Path | None, profile: str) -> Catalogue:
    if claims_file is None:
        whole = Catalogue.of(built_in_modules(), profile, _marked)
        built_in = {"main_results": MAIN_RESULTS, "shares": SHARES[profile]}
        return replace(whole, **built_in, is_sparing=profile != "nightly")
    module = import_file(claims_file)
    claims = getattr(module, "CLAIMS", None)
    if not (claims and isinstance(claims, list) and all(isinstance(c, Claim) for c in claims)):
        raise ValueError(f"{claims_file} must define CLAIMS, a list of Claim objects")
    return replace(Catalogue.of([module], profile), file=claims_file.as_posix())


def _marked(claim: Claim) -> Claim:
    return replace(claim, origin=origin_of(claim.id), nightly=not is_quick(claim.id))


def _ids(claims: Sequence[Claim]) -> list[str]:
    return [name for claim in claims for name in (claim.id, *claim.replaces)]


def _matches(pattern: str, ids: list[str], spare: list[str]) -> list[str]:
    globs = (pattern, f"{pattern.rstrip('/')}/*")
    for names in (ids, spare):
        if found := [name for name in names if any(fnmatchcase(name, glob) for glob in globs)]:
            return found
    known = sorted({f"{family_of(name)}/" for name in ids})
    close = difflib.get_close_matches(pattern, ids + known, n=1, cutoff=0.7)
    hint = f"Did you mean {close[0]}?" if close else f"The families are {' '.join(known)}."
    raise ValueError(f"no claim matches {pattern!r}. {hint} `ratecheck list` shows them all.")
