"""Unpacking archives and compressed files into a temporary folder, within limits."""

import bz2
import gzip
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from .formats import MAX_BYTES

MAX_FILES = 100_000
_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, UnicodeError


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_ARCHIVES)


def is_compressed(path: Path) -> bool:
    """Recognise a single packed file, such as runs.csv.gz."""
    return path.suffix.lower() in _COMPRESSIONS and not is_archive(path)


@dataclass
class Unpacker:
    """Counts all that one fit reads, and knows the user's name for all that it unpacked."""

    scratch: Callable[[], Path]  # gives the temporary folder, which most fits never need
    files: int = 0
    size: int = 0
    names: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def count(self, source: Path, files: int, size: int) -> None:
        self.files, self.size = self.files + files, self.size + size
        if self.files > MAX_FILES or self.size > MAX_BYTES:
            limits = f"{MAX_FILES:,} files and {MAX_BYTES // 10**9} GB"
            raise ValueError(f"{source}: the limits are {limits} in all, once unpacked")

    def unpack(self, path: Path) -> Path:
        """Give the folder of an archive's members, or the file that a compressed one holds."""
        path.stat()  # a missing file is not a damaged one
        (folder := self.scratch() / f"{len(self.names):06}").mkdir()
        unpacked = folder / path.stem if is_compressed(path) else folder
        self.names[str(unpacked)] = self.shown(str(path))
        try:
            for name, content in _members(path):
                self.count(path, 1, 0)
                self._extract(path, PureWindowsPath(name), content, folder)  # with either slash
        except (*_DAMAGE, OSError, RuntimeError) as error:  # the last is zipfile's, for a password
            cause = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(":")
            raise ValueError(f"{path} cannot be unpacked: {cause}") from None
        return unpacked

    def _extract(self, path: Path, name: PureWindowsPath, content: Any, folder: Path) -> None:
        target = folder.joinpath(*name.parts[bool(name.anchor) :])
        if ".." in name.parts or not target.is_relative_to(folder):
            raise ValueError(f"{path} is refused: its member {name} points outside it")
        if content is None:
            self.notes.append(f"In {path}, links and other special files were left out.")
            return
        if target.exists():
            raise ValueError(f"{path} holds {name} twice: unpack it and give the folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        with content, target.open("xb") as file:
            while chunk := content.read(2**20):  # an archive's stated sizes may be false
                self.count(path, 0, len(chunk))
                file.write(chunk)

    def shown(self, text: str) -> str:
        """Put the archives' names in place of temporary paths."""
        for temporary, name in self.names.items():
            text = text.replace(temporary, name)
        return text


def _members(path: Path) -> Iterator[tuple[str, Any]]:
    """Give each file's name and its open content, which a link lacks."""
    if is_compressed(path):
        yield path.stem, _COMPRESSIONS[path.suffix.lower()](path)
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            for each in (m for m in archive.infolist() if not m.filename.endswith(("/", "\\"))):
                is_link = stat.S_ISLNK(each.external_attr >> 16)
                yield each.filename, None if is_link else archive.open(each.filename)
    else:
        with tarfile.open(path) as archive:
            for each in (member for member in archive if not member.isdir()):
                yield each.name, archive.extractfile(each) if each.isfile() else None
            # tarfile takes a damaged header for the end. Only zeros follow the real one.
            stream: Any = archive.fileobj
            stream.seek(archive.offset)
            if not (rest := stream.read(2**20)) or rest.strip(b"\0"):
                raise tarfile.ReadError("it is damaged or cut short")
