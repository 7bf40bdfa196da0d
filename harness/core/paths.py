"""What is saved may be published, so it names no folder of the machine that made it."""

import os
import re
from pathlib import Path

_ABSOLUTE = re.compile(r"""(?<![\w./\\~)\]}<])(?:[A-Za-z]:[\\/]|/)(?=[^\s/])""")
_FOLDER = re.compile(r"[^\\/\n]{1,255}[\\/]+")


def without_folders(text: str) -> str:
    """Make each absolute path relative to the working folder, or cut it down to its last name.

    A folder's name may hold spaces, so only the disk can tell where a path ends.
    """
    parts, done = [], 0
    for root in _ABSOLUTE.finditer(text):
        end = root.end()
        while (step := _FOLDER.match(text, end)) and os.path.isdir(text[root.start() : step.end()]):
            end = step.end()
        if root.start() >= done and end > root.end():
            parts += [text[done : root.start()], _from_here(Path(text[root.start() : end]))]
            done = end
    return "".join([*parts, text[done:]])


def _from_here(folder: Path) -> str:
    here = Path.cwd()
    is_below = here in folder.parents and here not in Path.home().parents
    return f"{folder.relative_to(here).as_posix()}/" if is_below else ""
