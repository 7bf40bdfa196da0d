"""Sending a function to a worker, so that what runs there is what the caller holds.

A worker first imports the user's modules, which keeps their locks, files and compiled code working.
If what it gets has another fingerprint, because of a changed attribute or an edited file, the
function is sent again with all of the user's code by value. If that cannot be done, it is refused.
"""

import importlib
import io
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from types import ModuleType
from typing import Any

import cloudpickle
import numpy as np

from .fingerprint import GLOBAL_GENERATORS, AnyGenerator, Fingerprint
from .settings import apply_settings, current_settings
from .user_code import is_ours

SMALL = 20_000  # bytes of content that cost less than a worker's asking for them
_CACHED_FUNCTION = type(lru_cache(abs))


class Refusal(Enum):
    """Why a worker did not run a shipment."""

    LACKS_CONTENT = auto()
    DIFFERS = auto()  # its own import is not what the caller holds


@dataclass(frozen=True)
class Shipment:
    """What a task carries. A worker keeps what it has opened, so the content is sent only once."""

    digest: str
    entries: tuple[str, ...]  # modules that count as the user's even where they are installed
    modules: tuple[str, ...]  # all of the user's that it reaches
    is_by_value: bool = False
    content: bytes | None = field(default=None, compare=False)

    @property
    def is_open(self) -> bool:
        return self in _opened

    def open(self) -> Callable[..., Any] | Refusal:
        if not self.is_open:
            if self.content is None:
                return Refusal.LACKS_CONTENT
            _opened[replace(self, content=None)] = self._unpacked(self.content)
        return _opened[self]

    def _unpacked(self, content: bytes) -> Callable[..., Any] | Refusal:
        # On a cluster, the user's files may not be there at all.
        with nullcontext() if self.is_by_value else suppress(Exception):
            stream = io.BytesIO(content)
            apply_settings(settings := pickle.load(stream))
            function, modules = pickle.load(stream)
            sys.modules.update(modules)
            for name in () if self.is_by_value else self.modules:
                importlib.import_module(name)  # a package holds the modules imported so far
            found = Fingerprint((function, settings), self.entries)
            if self.is_by_value or found.digest == self.digest:
                apply_settings(settings)  # again, since an import may have made its own
                if settings["multiprocessing"] == "fork":  # such a pool finds them by name
                    vars(sys.modules["__main__"]).update(found.of_script)
                return _seeding(function, found.generators)
        return Refusal.DIFFERS


_opened: dict[Shipment, Callable[..., Any] | Refusal] = {}


class Parcel:
    """A function as the caller holds it, which is hashed and pickled once."""

    def __init__(self, function: Any) -> None:
        self._function, self._settings = function, current_settings()
        entries = _entry_modules(function)
        self._held = Fingerprint((function, self._settings), entries)
        if self._held.patches:
            raise ValueError(
                f"{self._held.patches[0]} was replaced in this process, which the workers would "
                "not see: put the change in a subclass"
            )
        try:
            content = _pickled(self._settings, (function, {}))
        except Exception as error:
            raise ValueError(
                f"the code cannot be sent to the worker processes ({error}): create such "
                "objects inside the function, or keep them in a module that it imports"
            ) from None
        modules = tuple(sorted(self._held.modules))
        self.whole = Shipment(self._held.digest, entries, modules, content=content)
        self.is_vouched = False  # a run has repeated with its seed, here and in the workers
        self._owed = 1  # how many of the next shipments carry the content

    @property
    def has_users_code(self) -> bool:
        return bool(self.whole.entries)

    def as_held(self) -> Callable[..., Any]:
        """Give the run for a copy of this process, which needs no shipment."""
        return _seeding(self._function, self._held.generators)

    def shipment(self) -> Shipment:
        if len(self.whole.content or b"") > SMALL and not self._owed:
            return replace(self.whole, content=None)
        self._owed = max(0, self._owed - 1)
        return self.whole

    def answer(self, refusal: Refusal) -> None:
        self._owed += 1
        if refusal is Refusal.DIFFERS and not self.whole.is_by_value:
            self.whole = replace(self.whole, content=self._by_value(), is_by_value=True)

    def _by_value(self) -> bytes:
        names = self._held.modules - cloudpickle.list_registry_pickle_by_value()
        with ExitStack() as registered:
            for module in (sys.modules[name] for name in names if name in sys.modules):
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
            later = {name: sys.modules[name] for name in self._held.imported_later}
            try:
                return _pickled(self._settings, (self._function, later))
            except Exception as error:
                packages = sorted({name.partition(".")[0] for name in names})
                raise ValueError(
                    "the workers do not get the same code and data from importing "
                    f"{', '.join(packages) or 'it'} as this process holds, and a copy cannot "
                    f"be sent ({error}). Put the change in the file, and start Python again"
                ) from None


def _global_generator(index: int) -> AnyGenerator:
    return GLOBAL_GENERATORS[index]


def _seeding(run: Callable[..., Any], generators: Sequence[AnyGenerator]) -> Callable[..., Any]:
    """Give the same run, which first seeds these generators without drawing from its own.

    Every worker would otherwise start them from the same state, and repeat the others' draws.
    """

    def seeded(grid: Any, rng: np.random.Generator, **cell: float) -> Any:
        words = rng.bit_generator.seed_seq.generate_state(24)[16:]  # the plan uses the first 16
        seeds = np.random.SeedSequence(words).spawn(len(generators))
        for generator, seed in zip(generators, seeds, strict=True):
            _seed(generator, seed)
        return run(grid, rng, **cell)

    return seeded if generators else run


def _seed(generator: AnyGenerator, seed: np.random.SeedSequence) -> None:
    if isinstance(generator, np.random.Generator):
        generator.bit_generator.state = type(generator.bit_generator)(seed).state
    elif isinstance(generator, np.random.RandomState):
        kind = getattr(np.random, generator.get_state(legacy=False)["bit_generator"])
        generator.set_state(kind(seed).state)
    else:
        generator.seed(seed.generate_state(8).tobytes())


def _pickled(*things: Any) -> bytes:
    content = io.BytesIO()
    for thing in things:
        _Pickler(content).dump(thing)
    return content.getvalue()


class _Pickler(cloudpickle.Pickler):
    """For what cloudpickle would copy and must not, and what it must copy and cannot."""

    def reducer_override(self, obj: Any) -> Any:
        for index, generator in enumerate(GLOBAL_GENERATORS):
            if obj is generator:
                return _global_generator, (index,)
        if isinstance(obj, ModuleType) and obj.__name__ in _copied_modules() - {"__main__"}:
            # Filled only once it exists, since a package and its modules refer to each other.
            state = {name: value for name, value in vars(obj).items() if name != "__builtins__"}
            return ModuleType, (obj.__name__,), state
        if isinstance(obj, ModuleType) and type(obj) is not ModuleType:  # as mpmath is
            return importlib.import_module, (obj.__name__,)
        if type(obj) is _CACHED_FUNCTION and obj.__module__ in _copied_modules():
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        if type(obj) is cached_property:  # it holds a lock
            return cached_property, (obj.func,), {"attrname": obj.attrname}
        return super().reducer_override(obj)


def _copied_modules() -> set[str]:
    return {"__main__", *cloudpickle.list_registry_pickle_by_value()}


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _entry_modules(function: Any) -> tuple[str, ...]:
    """Find where the function, or its algorithm and its problem, were defined."""
    parts = [function, *getattr(function, "parts", ())]
    names = {getattr(getattr(part, "func", part), "__module__", None) for part in parts}
    return tuple(sorted(name for name in names if name and not is_ours(name)))
