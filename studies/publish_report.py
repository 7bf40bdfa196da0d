"""Copy a report's summary, and the figures that it shows, to a folder that a code host displays."""

import re
import shutil
import sys
from pathlib import Path


def publish(report: Path, target: Path) -> None:
    summary = (report / "summary.md").read_text(encoding="utf-8")
    shutil.rmtree(target / "figures", ignore_errors=True)
    (target / "figures").mkdir(parents=True)
    for figure in re.findall(r"\]\((figures/[^)]+)\)", summary):
        shutil.copyfile(report / figure, target / figure)
    (target / "README.md").write_text(summary, encoding="utf-8")


if __name__ == "__main__":
    publish(Path(sys.argv[1]), Path(sys.argv[2]))
