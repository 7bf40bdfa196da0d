"""Importing users' code, and telling it from that of libraries."""

import importlib
import os
import sys
import sysconfig
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

_STANDARD = sysconfig.get_path("stdlib") + os.sep


def import_file(path: Path) -> ModuleType:
    """Import a file by name, as a script's neighbour, so that workers can import it too."""
    if not path.is_file() or path.suffix != ".py":
        raise ValueError(f"{path} is no Python file")
    module = _import(path.stem, path.resolve().parent)
    if Path(module.__file__ or "").resolve() != path.resolve():
        raise ValueError(f"rename {path}: the module {path.stem} is already something else")
    return module


def import_object(reference: str) -> Any:
    """Import MODULE:NAME or FILE.py:NAME."""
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


def is_ours(module_name: str | None) -> bool:
    return (module_name or "").partition(".")[0] == "ratecheck"


def is_users_file(path: Any) -> bool:
    """Say whether a file is neither in the standard library nor installed."""
    if not isinstance(path, str) or not path.endswith(".py"):
        return False
    is_installed = {"site-packages", "dist-packages"} & set(path.split(os.sep))
    return not is_installed and not path.startswith(_STANDARD)
