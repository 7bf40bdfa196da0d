"""Importing users' code, and knowing when it has changed."""

import hashlib
import importlib
import os
import sys
import sysconfig
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

_STANDARD, _INSTALLED = (sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib"))
Stamps = dict[str, str]  # by path


def import_file(path: Path) -> ModuleType:
    """By name, as a script's neighbour, so that worker processes can import it too."""
    if not path.is_file() or path.suffix != ".py":
        raise ValueError(f"{path} is no Python file")
    module = _import(path.stem, path.resolve().parent)
    if Path(module.__file__ or "").resolve() != path.resolve():
        raise ValueError(f"rename {path}: the module {path.stem} is already something else")
    return module


def import_object(reference: str) -> Any:
    """From MODULE:NAME, or from FILE.py:NAME."""
    place, _, name = reference.rpartition(":")
    if not place or not name:
        raise ValueError(f"{reference!r} must look like MODULE:NAME")
    module = import_file(Path(place)) if place.endswith(".py") else _import(place, Path.cwd())
    if not hasattr(module, name):
        raise ValueError(f"{place} has no {name!r}")
    return getattr(module, name)


def _import(name: str, folder: Path) -> ModuleType:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    # Python dates bytecode to the second, so it would serve a quick edit of the same length stale.
    sys.dont_write_bytecode = True
    try:
        with redirect_stdout(sys.stderr):
            return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise ValueError(f"cannot import {name}: {type(error).__name__}: {error}") from None


def loaded_modules() -> dict[str, ModuleType]:
    """By path, and without the standard library and ratecheck."""
    modules = {
        path: module
        for name, module in list(sys.modules.items())
        if isinstance(path := getattr(module, "__dict__", {}).get("__file__"), str)
        and name.partition(".")[0] != "ratecheck"
    }
    return {p: m for p, m in modules.items() if is_installed(p) or not p.startswith(_STANDARD)}


def is_installed(path: str) -> bool:
    return path.startswith(_INSTALLED) or "site-packages" in path


def current_stamp(path: str) -> str:
    try:
        if is_installed(path):  # thousands of files, which installing always dates anew
            status = os.stat(path)
            return f"{status.st_size} {status.st_mtime_ns}"
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return "missing"


_first_stamp = cache(current_stamp)


def loaded_stamps() -> Stamps:
    """Each file as this process first saw it, which is what it goes on running."""
    return {path: _first_stamp(path) for path in loaded_modules()}
