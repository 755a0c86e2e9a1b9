"""Parquet files and folders as one DataFrame."""

from pathlib import Path
from typing import Any

import pandas as pd

from edgewise._errors import InvalidArgumentError


def is_parquet(path: Path) -> bool:
    if path.is_dir():
        return any(path.rglob("*.parquet"))
    if not path.is_file():
        return False  # A pipe can be read only once.
    with path.open("rb") as file:
        return file.read(5) == b"PAR1\x15"


def read_parquet(paths: list[Path]) -> pd.DataFrame:
    """Columns whose types differ are joined as objects, since floats would merge large ids."""
    files = [file for path in paths for file in _files_of(path)]
    parts = [pd.read_parquet(file) for file in files]
    if len(parts) == 1:
        return parts[0]
    parts = [part.reset_index(drop=all(n is None for n in part.index.names)) for part in parts]
    for file, part in zip(files, parts, strict=True):
        if set(part.columns) != set(parts[0].columns):
            raise InvalidArgumentError(
                f"{file} has the columns {list(part)}, but {files[0]} has {list(parts[0])}"
            )
    for name in parts[0].columns:
        if len({part[name].dtype for part in parts}) > 1:
            for part in parts:
                part[name] = _as_objects(part[name])
    return pd.concat(parts, ignore_index=True)


def _files_of(path: Path) -> list[Path]:
    """Folders named KEY=VALUE are left to Arrow, which makes a column of each key."""
    if not path.is_dir() or any(path.glob("*=*/")):
        return [path]
    files = (file for file in sorted(path.rglob("*")) if file.is_file())
    return [
        f for f in files if not any(p.startswith((".", "_")) for p in f.relative_to(path).parts)
    ]


def _as_objects(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A float32 stays one, so that it prints as the same decimal."""
    values = column.to_numpy() if column.dtype.kind == "f" else column.tolist()
    return pd.Series(list(values), dtype=object)
