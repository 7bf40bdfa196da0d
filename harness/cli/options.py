"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Ignore stored runs.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=1024, help="Worker processes. Default: one for each core.")
]
ResultsFile = Annotated[Path, typer.Argument(metavar="RESULTS.json")]
