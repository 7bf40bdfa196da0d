"""Progress, on standard error, so that standard output can be piped."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich import progress
from rich.console import Console

from .workers import Progress

SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress_display(in_logs: bool = True) -> Iterator[Progress]:
    """Show a bar for each stage. A log gets a line now and then, if that is wanted."""
    console = Console(stderr=True)
    is_live = console.is_terminal or console.is_jupyter
    stages: dict[str, progress.TaskID] = {}
    last_line = time.monotonic()
    columns = ("{task.description}", progress.BarColumn(), progress.TaskProgressColumn())
    bars = progress.Progress(
        *columns, progress.TimeElapsedColumn(), console=console, disable=not is_live, transient=True
    )

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last_line
        if done == 0:
            stages[stage] = bars.add_task(stage, total=total)
        bars.update(stages[stage], completed=done)
        is_due = done <= 1 or time.monotonic() - last_line > SECONDS_BETWEEN_LINES
        if is_due and in_logs and not is_live:
            console.print(f"{stage}: {done} of {total}")
            last_line = time.monotonic()

    with bars if is_live else nullcontext():
        yield show
