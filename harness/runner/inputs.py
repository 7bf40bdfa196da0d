"""The modules and files that a worker has read. Its runs are reused only while none has changed."""

import hashlib
import json
import os
import stat
import sys
import sysconfig
import time
import zlib
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .user_code import is_ours, is_users_file

Stamp = str | None  # it changes with a file's content; None if that content is unknown
_CACHES = (".pyc", ".nbi", ".nbc")  # Python and numba make these from the sources
_STANDARD = sysconfig.get_path("stdlib") + os.sep


def stamp_of(path: str) -> Stamp:
    with suppress(OSError, ValueError):
        if is_users_file(path):  # so that saving it unchanged, or a checkout, costs no runs
            return hashlib.sha256(Path(path).read_bytes()).hexdigest()
        status = os.stat(path)
        if stat.S_ISREG(status.st_mode) and status.st_size:  # the system's own have no size
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return ""


class Watcher:
    """It lives in a worker, and notes each module, each file opened and each program started."""

    def __init__(self) -> None:
        self._started = time.time_ns()
        self._opened: set[str] = set()
        self._files: dict[str, Stamp] = {}
        self._origins: dict[str, str] = {}  # by top-level module
        self._modules: set[str] = set()
        self._record = b""

    def listen(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Take one of Python's audit events."""
        if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_CREAT):
            paths = arguments[:1]
        elif event == "subprocess.Popen":
            paths = [arguments[0], *arguments[1]]
        elif event == "ctypes.dlopen":
            paths = arguments
        else:
            return
        self._opened.update(os.fspath(p) for p in paths if isinstance(p, str | os.PathLike))

    def record(self) -> bytes:
        """Give all that has been read so far, in the form that `Files.are_as_in` takes."""
        known = len(self._files)
        opened, self._opened = self._opened, set()
        for path in map(os.path.abspath, opened):
            # What is younger than the worker was written by a run, and is no input.
            if not path.endswith((".py", *_CACHES)) and (stamp := self._stamp(path)):
                self._files.setdefault(path, stamp)
        for name in sys.modules.keys() - self._modules:
            self._modules.add(name)
            spec = getattr(sys.modules.get(name), "__dict__", {}).get("__spec__")
            if spec and spec.has_location and not _is_known(spec.name):
                self._files.setdefault(spec.origin, self._stamp(spec.origin))
                if "." not in spec.name:
                    self._origins[spec.name] = spec.origin
        for path in (os.path.abspath(path) for path in opened if path.endswith(".py")):
            if not path.startswith(_STANDARD):  # it was run without becoming a module
                self._files.setdefault(path, self._stamp(path))
        if len(self._files) > known or not self._record:
            content = json.dumps({"files": self._files, "origins": self._origins}, sort_keys=True)
            self._record = zlib.compress(content.encode(), 1)
        return self._record

    def resume(self) -> bool:
        """Begin another call, and say whether all that was read so far is still the same."""
        is_current = Files(None).are_as_in(self.record())
        self._started = time.time_ns()
        return is_current

    def _stamp(self, path: str) -> Stamp:
        with suppress(OSError, ValueError):
            if os.stat(path).st_ctime_ns > self._started:
                return None
        return stamp_of(path)


def _is_known(module: str) -> bool:
    """The store's key already holds Python's version and ratecheck's code."""
    return is_ours(module) or module.partition(".")[0] in (*sys.stdlib_module_names, "__main__")


class Files:
    """The files of this machine, as they are when a command first looks at each."""

    def __init__(self, ignored: str | None) -> None:
        self._ignored = ignored
        self._stamp, self._origin = lru_cache(None)(stamp_of), lru_cache(None)(_origin_of)

    def are_as_in(self, record: bytes) -> bool:
        read = json.loads(zlib.decompress(record))
        return all(
            path == self._ignored or self._stamp(path) == stamp
            for path, stamp in read["files"].items()
        ) and all(self._origin(name) in (None, path) for name, path in read["origins"].items())


def _origin_of(module: str) -> str | None:
    with suppress(ImportError, ValueError):
        spec = find_spec(module)
        return spec and spec.origin
    return None


WATCHER = Watcher()
