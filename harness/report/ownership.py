"""All writing to a user's folder. Only what ratecheck can show that it wrote is ever replaced."""

import hashlib
import os
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..core.interrupts import ignoring_ctrl_c
from ..core.stored import MANIFEST, holds_results

# These are kept under version control, and their content shows whose they are.
_SELF_EVIDENT = re.compile(r"(baseline|night)-[\w-]+\.json")
Entry = tuple[str, str]  # a file's checksum and its name


def require_ours(folder: Path, names: Iterable[str]) -> None:
    """Refuse unless all these files may be written. Nothing is created."""
    names = list(names)
    for parent in {(folder / name).parent for name in names}:
        _require_writable(parent)
    with _turn(folder):
        _refuse_others(folder, names, _our_files(folder, names))


def replace_files(folder: Path, files: Mapping[str, bytes], outdated: Collection[str] = ()) -> None:
    """Write all of `files` or none, and delete those of `outdated` that are ours."""
    _require_writable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with (
        _turn(folder) as is_alone,
        tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as staging,
    ):
        ours = _our_files(folder, [*files, *outdated])
        _refuse_others(folder, files, ours)
        for index, (name, content) in enumerate(files.items()):
            try:
                Path(staging, str(index)).write_bytes(content)
            except OSError as error:
                raise ValueError(f"cannot write {folder / name}: {error.strerror}") from None
            (folder / name).parent.mkdir(exist_ok=True)
        written = {name: _checksum(content) for name, content in files.items()}
        with ignoring_ctrl_c():
            # Old and new are both listed first, so that a kill leaves no file disowned.
            if lines := _lines((c, name) for name, c in [*ours.items(), *written.items()]):
                with (folder / MANIFEST).open("ab") as manifest:
                    manifest.write(b"\n" + lines)
            for index, name in enumerate(files):
                os.replace(Path(staging, str(index)), folder / name)
            for name in ours.keys() - files.keys():
                (folder / name).unlink(missing_ok=True)
            if lines and is_alone:
                kept = {entry for entry in _entries(folder) if entry[1] not in ours | written}
                Path(staging, MANIFEST).write_bytes(
                    _lines(kept | {(checksum, name) for name, checksum in written.items()})
                )
                os.replace(Path(staging, MANIFEST), folder / MANIFEST)


def _require_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        cause = f"{nearest} is a file" if nearest.is_file() else error.strerror
        raise ValueError(f"cannot write to the folder {folder}: {cause}") from None


def _refuse_others(folder: Path, names: Iterable[str], ours: Collection[str]) -> None:
    if others := [name for name in names if name not in ours and os.path.lexists(folder / name)]:
        more = f" The same holds for {', '.join(others[1:6])}." if others[1:] else ""
        raise ValueError(
            f"{folder / others[0]} would be replaced, but ratecheck did not write it, or it has "
            f"been changed since. Move it, or choose another folder.{more}"
        )


def _our_files(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Give those of these files that exist and are ours, with their checksums."""
    entries = _entries(folder)
    paths = {name: folder / name for name in names}
    paths = {name: path for name, path in paths.items() if path.is_file() and not path.is_symlink()}
    ours = {}
    for name, path in paths.items():
        with suppress(FileNotFoundError), path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
            is_evident = _SELF_EVIDENT.fullmatch(name) and holds_results(path)
            if (checksum, name) in entries or is_evident:
                ours[name] = checksum
    return ours


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _entries(folder: Path) -> set[Entry]:
    try:
        text = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return set()
    return set(re.findall(r"^([0-9a-f]{64})  (.+)$", text, re.MULTILINE))


def _lines(entries: Iterable[Entry]) -> bytes:
    """Write the entries in the format of `sha256sum`."""
    listed = sorted((name, c) for c, name in entries if not _SELF_EVIDENT.fullmatch(name))
    return "".join(f"{checksum}  {name}\n" for name, checksum in listed).encode()


@contextmanager
def _turn(folder: Path) -> Iterator[bool]:
    """Wait for other commands, with a lock that ends with its process.

    Without such locks, as on Windows, this gives False, and the manifest must only grow.
    """
    with ExitStack() as stack:
        is_alone = False
        with suppress(ImportError, OSError):
            import fcntl

            handle = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX)
            is_alone = True
        yield is_alone
