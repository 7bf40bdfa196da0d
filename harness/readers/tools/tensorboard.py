"""TensorBoard's event files. Those of one folder are one run, which may have been restarted."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...core.extras import require_extra
from ..sheet import Sheet, frame_sheet


def is_event_file(path: Path) -> bool:
    return ".tfevents." in path.name


def sheets_of(files: list[Path]) -> Iterator[Sheet]:
    """Give each folder a sheet, with a row for each step and a column for each tag."""
    folders: dict[Path, list[tuple[int, str, float]]] = {}
    for file in sorted(files):  # their names start with the time
        _add_scalars(file, folders.setdefault(file.parent, []))
    for folder in (folder for folder in folders if not folders[folder]):
        # A writer leaves an empty file in the folder above those of its groups of scalars.
        if not any(other.is_relative_to(folder) for other in folders if folders[other]):
            raise ValueError(f"{folder} holds no scalar. Its run may have crashed: name the others")
    for folder, scalars in filter(lambda pair: pair[1], folders.items()):
        rows = pd.DataFrame(scalars, columns=["step", "tag", "value"])
        rows["attempt"] = (rows.groupby("tag")["step"].diff() <= 0).groupby(rows["tag"]).cumsum()
        wide = rows.pivot(index=["attempt", "step"], columns="tag", values="value")
        yield replace(frame_sheet(str(folder), wide.droplevel("attempt")), marks_failures=True)


def _add_scalars(path: Path, scalars: list[tuple[int, str, float]]) -> None:
    tensors: Any = require_extra("tensorboard.util.tensor_util", "tensorboard")
    for event in _events(path):
        if event.HasField("session_log") and event.session_log.status == event.session_log.START:
            scalars[:] = [each for each in scalars if each[0] < event.step]  # as TensorBoard does
        for logged in event.summary.value:
            value = np.array([logged.simple_value] * logged.HasField("simple_value"))
            value = tensors.make_ndarray(logged.tensor) if logged.HasField("tensor") else value
            if value.size == 1 and value.dtype.kind in "fiu":
                # A NaN that was logged is a failure, unlike the cells that stay empty.
                number = value.item() if np.isfinite(value) else np.inf
                scalars.append((event.step, logged.tag, number))


def _events(path: Path) -> Iterator[Any]:
    """TensorBoard's own loader takes a damaged record for the end, so this reads the records."""
    stub: Any = require_extra("tensorboard.compat.tensorflow_stub", "tensorboard")
    protos: Any = require_extra("tensorboard.compat.proto.event_pb2", "tensorboard")
    reader = stub.pywrap_tensorflow.PyRecordReader_New(str(path))
    try:
        while True:
            reader.GetNext()
            yield protos.Event.FromString(reader.record())
    except stub.errors.OpError as error:  # a last record may still be being written
        if "crc32" in str(error):
            raise ValueError(f"{path} is damaged, so the rest of its run cannot be read") from None
