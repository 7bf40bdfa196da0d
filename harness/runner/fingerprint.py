"""A digest of an object as this process holds it: its data, and the user's code behind it."""

import dis
import hashlib
import io
import pickle
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from joblib.hashing import NumpyHasher

from .user_code import is_ours, is_users_file

LONG = 1000  # items, from which a list is quicker to hash whole than to walk
_PLAIN = (type(None), bool, int, float, complex, str, bytes, range)
_REACH_ANY_NAME = ("globals", "eval", "exec")
AnyGenerator = np.random.Generator | np.random.RandomState | random.Random
# The plan seeds these two. SciPy's distributions and `from random import gauss` refer to them.
GLOBAL_GENERATORS = tuple(getattr(draw, "__self__") for draw in (np.random.rand, random.gauss))  # noqa: B009


class Fingerprint:
    """Libraries' code counts by its name alone, unless its module is among `also_users`."""

    def __init__(self, thing: Any, also_users: Iterable[str] = ()) -> None:
        self.modules: set[str] = set(also_users)  # the user's, as far as the object uses them
        self.imported_later: set[str] = set()  # those that a function imports when it is called
        self.patches: list[str] = []  # the user's functions that were put into our own classes
        self.generators: list[AnyGenerator] = []  # those that would outlive a run
        self.of_script: dict[str, Any] = {}  # the functions and classes of __main__, by name
        digest, pending, seen = hashlib.sha256(), [thing], {}
        while pending:
            item = pending.pop()
            if type(item) in _PLAIN:
                digest.update(repr(item).encode(errors="replace") + b"\0")
            elif type(item) is tuple:
                pending += [len(item), *item]
            elif id(item) in seen:
                pending.append(seen[id(item)][0])
            else:
                seen[id(item)] = len(seen), item  # kept alive, so that no other takes its id
                pending += [type(item).__name__, *self._parts(item)]
        self.digest = digest.hexdigest()

    def _parts(self, item: Any) -> Iterable[Any]:
        if isinstance(item, AnyGenerator):  # each run seeds it anew, so its state does not count
            if item not in GLOBAL_GENERATORS:
                self.generators.append(item)
            return self._own_state(item)
        if isinstance(item, FunctionType | type) and item.__module__ == "__main__":
            self.of_script[item.__qualname__] = item
        if isinstance(item, list | dict) and len(item) > LONG and (digest := _plain_digest(item)):
            return [digest]
        if isinstance(item, list | tuple):
            return [len(item), *item, *self._own_state(item)]
        if isinstance(item, dict):
            default = item.default_factory if isinstance(item, defaultdict) else None
            return [len(item), *item.items(), default, *self._own_state(item)]
        if isinstance(item, set | frozenset):
            return [*sorted(item, key=repr), *self._own_state(item)]
        if isinstance(item, FunctionType):
            return self._function(item)
        if isinstance(item, type):
            return self._class(item)
        if isinstance(item, ModuleType):
            return _attributes(item) if self._is_users(vars(item)) else [item.__name__]
        if isinstance(item, CodeType):
            return [item.co_code, item.co_consts, item.co_names]
        if isinstance(item, partial):
            return [item.func, item.args, item.keywords]
        if isinstance(item, MethodType):
            return [item.__func__, item.__self__]
        if isinstance(item, property):
            return [item.fget, item.fset]
        if isinstance(item, cached_property):
            return [item.func]
        return self._own_state(item) or self._library_object(item)

    def _is_users(self, namespace: dict[str, Any]) -> bool:
        name = namespace.get("__name__", "")
        if is_ours(name) or not (name in self.modules or is_users_file(namespace.get("__file__"))):
            return name == "__main__"
        self.modules.add(name)
        return True

    def _is_users_class(self, cls: type) -> bool:
        module = sys.modules.get(cls.__module__)
        return module is None or self._is_users(vars(module))

    def _function(self, function: FunctionType) -> Iterator[Any]:
        code, namespace = function.__code__, function.__globals__
        yield function.__module__, function.__qualname__
        is_users = self._is_users(namespace)
        if is_users or is_ours(function.__module__):
            yield code, function.__defaults__, function.__kwdefaults__
        for cell in function.__closure__ or ():  # a library's decorator may hold a user's function
            with suppress(ValueError):
                yield cell.cell_contents
        if is_users:
            yield vars(function)
            steps = list(_instructions(code))
            for index, step in enumerate(steps):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    yield namespace.get(step.argval)
                    if step.argval in _REACH_ANY_NAME and function.__module__ != "__main__":
                        yield sys.modules.get(function.__module__)
                elif step.opname == "IMPORT_NAME":
                    dots = "." * steps[index - 2].argval  # after them come the names to import
                    yield from self._imports(dots + step.argval, namespace.get("__package__"))

    def _imports(self, name: str, package: str | None) -> Iterator[Any]:
        """Give the module, and the packages through which the function may reach it."""
        with suppress(ImportError):
            name = resolve_name(name, package)
            while name:
                yield self._import(name)
                name = name.rpartition(".")[0]

    def _import(self, name: str) -> Any:
        if (module := sys.modules.get(name)) and self._is_users(vars(module)):
            self.imported_later.add(name)
            return module
        with suppress(ImportError, ValueError, OSError):
            spec = find_spec(name.partition(".")[0])
            if spec and spec.origin and not is_ours(name) and is_users_file(spec.origin):
                return Path(spec.origin).read_bytes()
        return name

    def _class(self, cls: type) -> Iterable[Any]:
        if self._is_users_class(cls):
            return [cls.__qualname__, cls.__bases__, *_attributes(cls)]
        for base in filter(lambda base: is_ours(base.__module__), cls.__mro__):
            for name, value in vars(base).items():
                if isinstance(value, FunctionType) and self._is_users(value.__globals__):
                    self.patches.append(f"{base.__name__}.{name}")
        return [cls.__module__, cls.__qualname__]

    def _is_own(self, item: Any) -> bool:
        """Whether its class is the user's or ours. A compiled class may name no real module."""
        cls = type(item)
        is_own = is_ours(cls.__module__) or self._is_users_class(cls)
        return is_own and (hasattr(cls, "__slots__") or hasattr(item, "__dict__"))

    def _own_state(self, item: Any) -> list[Any]:
        """Its class, attributes and slots, unless it is a library's."""
        return [type(item), object.__getstate__(item)] if self._is_own(item) else []

    def _library_object(self, item: Any) -> list[Any]:
        with suppress(Exception):  # whatever cannot be pickled counts by its type alone
            if wrapped := getattr(item, "__wrapped__", None):  # a jitted, cached or static function
                return [wrapped]
            hasher = _Hasher(self._is_own)
            return [hasher.hash(item), *hasher.set_aside]
        return []


class _PlainPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=3)  # later ones take sets too, in any order
        self.fast = True  # or equal lists would differ by which of their items are one object

    def reducer_override(self, obj: Any) -> Any:
        raise pickle.PicklingError


def _plain_digest(container: Any) -> bytes | None:
    """Give a digest of numbers and texts in plain containers, or None if there is anything else."""
    content = io.BytesIO()
    with suppress(pickle.PicklingError, ValueError, RecursionError):
        _PlainPickler(content).dump(container)
        return hashlib.sha256(content.getbuffer()).digest()
    return None


class _Hasher(NumpyHasher):
    """It sets aside code, which a pickle would only name, and generators."""

    def __init__(self, is_own: Callable[[Any], bool]) -> None:
        super().__init__()
        self.set_aside: list[Any] = []
        self._is_own = is_own

    def save(self, obj: Any) -> None:
        if type(obj) not in _PLAIN and (
            isinstance(obj, FunctionType | type | AnyGenerator) or self._is_own(obj)
        ):
            self.set_aside.append(obj)
            obj = None
        super().save(obj)


def _attributes(holder: type | ModuleType) -> list[tuple[str, Any]]:
    return [
        (name, value)
        for name, value in sorted(vars(holder).items())
        if not name.startswith("__") or isinstance(value, FunctionType)
    ]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
