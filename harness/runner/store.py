"""Finished runs, kept so that a command can resume. Losing any of it only costs time."""

import glob
import hashlib
import io
import json
import os
import re
import secrets
import sys
import tempfile
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
import platformdirs

from ..core.provenance import code_fingerprint, library_versions
from .experiment import Block, Plan
from .inputs import Files

MAX_BYTES = 500 * 10**6
MAX_DAYS = 30
FEW_FILES = 2000
_BLOCK_NAME = re.compile(r"([0-9a-f]{16}|[0-9a-f]{32})-(\d+)-(\d+)")
_ANY_NAME = re.compile(r"[0-9a-f]{16,32}(-\d+){1,2}|(seed|inputs)-[0-9a-f]{16,32}")


def warn(message: str) -> None:
    print(f"ratecheck: warning: {message}", file=sys.stderr)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_ours(path: Path) -> bool:
    """The folder may hold a user's files too, and those are never touched."""
    with suppress(OSError):
        if _ANY_NAME.fullmatch(path.name) and not path.is_symlink():
            with path.open("rb") as file:
                return bool(re.fullmatch(b"[0-9a-f]{64}", file.read(64)))
    return False


class Store:
    """Each file is its own checksum followed by an .npz, and is written by an atomic rename.

    A block is named by its key and by its first and last run, so any number of runs can use it.
    It names the record of what its worker had read, and counts only while those files are the same.
    """

    def __init__(self, *, fresh: bool = False, claims_file: Path | None = None) -> None:
        """A claims file counts by what each run uses of it, so that a new claim costs no runs."""
        self._files = Files(str(claims_file.resolve()) if claims_file else None)
        self._is_current: dict[str, bool] = {}  # by the name of a record
        self._kept: set[str] = set()
        home = os.environ.get("RATECHECK_CACHE") or platformdirs.user_cache_dir("ratecheck")
        self.folder, self.reused = Path(home, "runs"), 0
        self._is_fresh, self._is_writable, self._written = fresh, True, 0

    def key(self, plan: Plan, digest: str) -> str:
        """Name a plan's runs. `digest` stands for its function."""
        made_with = code_fingerprint(), library_versions(), digest
        grids = [(name, grid.tolist()) for name, grid in {"": plan.grid, **plan.over}.items()]
        grids += [(name, values.tolist()) for name, values in plan.instances.items()]
        allowed = [None if each is None else each.tobytes() for each in (plan.allowed, plan.reach)]
        settings = grids, allowed, plan.is_search, plan.seed, plan.attempt, plan.time_limit
        return _digest(repr((made_with, settings)).encode())[:16]

    def has(self, start_of_key: str) -> bool:
        return any(key.startswith(start_of_key) for key in self._spans)

    def load(self, key: str, wanted: set[int]) -> list[Block]:
        """Load the stored blocks that hold any of these runs."""
        spans = [span for span in self._spans.get(key, []) if not wanted.isdisjoint(span)]
        blocks = [block for span in spans if (block := self._load(f"{key}-{span[0]}-{span[-1]}"))]
        self.reused += len(wanted.intersection(i for block in blocks for i in block.indices))
        return blocks

    @cached_property
    def _spans(self) -> dict[str, list[range]]:
        """List the stored blocks by key, as they were when this command first looked."""
        spans: dict[str, list[range]] = {}
        for name in [] if self._is_fresh else self._names():
            if (match := _BLOCK_NAME.fullmatch(name)) and int(match[2]) <= int(match[3]):
                spans.setdefault(match[1], []).append(range(int(match[2]), int(match[3]) + 1))
        return spans

    def _names(self) -> list[str]:
        with suppress(OSError):
            return os.listdir(self.folder)
        return []

    def _find(self, pattern: str) -> list[Path]:
        # Unlike Path.glob, this survives a folder that another command removes meanwhile.
        return [self.folder / name for name in glob.glob(pattern, root_dir=self.folder)]

    def _load(self, name: str) -> Block | None:
        if (content := self._read(name)) is None:
            return None
        measures = dict(np.load(io.BytesIO(content), allow_pickle=False))
        about = json.loads(measures.pop("about").item())
        if (inputs := about["inputs"]) not in self._is_current:
            record = self._read(inputs)
            self._is_current[inputs] = record is not None and self._files.are_as_in(record)
        if not self._is_current[inputs]:
            return None
        return Block(about["indices"], dict(zip(about["measures"], measures.values(), strict=True)))

    def save(self, key: str, block: Block, record: bytes) -> None:
        if block.indices:
            if (inputs := f"inputs-{_digest(record)[:32]}") not in self._kept:
                self._kept.add(inputs)
                self._write(inputs, record)
            about = {"indices": block.indices, "measures": [*block.measures], "inputs": inputs}
            content = io.BytesIO()
            np.savez(content, *block.measures.values(), about=json.dumps(about))
            self._write(f"{key}-{min(block.indices)}-{max(block.indices)}", content.getvalue())

    def _read(self, name: str) -> bytes | None:
        path = self.folder / name
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        is_whole = stored[:64] == _digest(stored[64:]).encode()
        with suppress(OSError):
            if is_whole:
                os.utime(path)  # so that pruning keeps what is in use
            else:
                warn(f"the stored run {name} is damaged, and will be computed again")
                path.unlink()  # nobody else could have come by its name
        return stored[64:] if is_whole else None

    def _write(self, name: str, content: bytes) -> None:
        if not self._is_writable:
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder, prefix="partial-") as staging:
                Path(staging, name).write_bytes(_digest(content).encode() + content)
                os.replace(Path(staging, name), self.folder / name)
            self._written += max(len(content), 4096)
        except OSError as error:
            self._is_writable = False
            warn(f"runs are no longer stored in {self.folder}: {error.strerror}")

    def open_seed(self) -> int:
        """Draw a fresh seed, or give that of a run that did not finish, so that it can resume."""
        seed = None if self._is_fresh else self._read(self._seed_name)
        self._write(self._seed_name, seed := seed or str(secrets.randbelow(10**9)).encode())
        return int(seed)

    def close_seed(self) -> None:
        with suppress(OSError):
            (self.folder / self._seed_name).unlink()

    @property
    def _seed_name(self) -> str:
        return f"seed-{code_fingerprint()}"

    def entries(self) -> list[tuple[float, int, Path]]:
        """List each stored file's last use, size and path, with the latest first."""
        entries = []
        for path in [*self._find("*"), *self._find("partial-*/*")]:
            with suppress(OSError):  # another command may just have pruned it
                if _ANY_NAME.fullmatch(path.name):
                    status = path.stat()
                    entries.append((status.st_mtime, max(status.st_size, 4096), path))
        return sorted(entries, reverse=True)

    def prune(self) -> None:
        """A large store takes a second to go through, so a small command seldom does that."""
        is_due = self._written > MAX_BYTES / 100 or secrets.randbelow(20) == 0
        if len(self._names()) > FEW_FILES and not is_due:
            return
        total = 0
        for last_use, size, path in self.entries():
            total += size
            if total > MAX_BYTES or last_use < time.time() - MAX_DAYS * 86_400:
                self._delete(path)

    def clear(self) -> None:
        for _, _, path in self.entries():
            self._delete(path)

    def _delete(self, path: Path) -> None:
        if _is_ours(path):
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()  # only if that leaves it empty
