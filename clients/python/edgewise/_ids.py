"""Between the caller's ids and the engine's, which are text."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from edgewise._errors import InvalidArgumentError
from edgewise.v1 import edgewise_pb2 as pb

_LONGEST_LABEL = 1024


def as_cells(values: "pd.Series[Any]") -> pb.Cells:
    """Each with the text that it prints as. So a float32 of 0.1 is 0.1, and nothing longer."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(values.dtype.categories.dtype)
    if values.dtype.kind == "i":
        return pb.Cells(integers=pb.IntegerValues(values=values.tolist()))
    if values.dtype == np.float64:
        return pb.Cells(numbers=pb.NumberValues(values=values.tolist()))
    scalars = values.to_numpy() if values.dtype.kind == "f" else values.tolist()
    return pb.Cells(text=pb.TextValues(values=map(str, scalars)))


class Ids(ABC):
    @abstractmethod
    def text_of(self, vertex: Hashable) -> str: ...

    @abstractmethod
    def encode(self, column: "pd.Series[Any]") -> pb.Cells: ...

    @abstractmethod
    def decode(self, texts: Sequence[str]) -> "pd.Series[Any]": ...


class PlainIds(Ids):
    """Text and integers, which stand for themselves."""

    def __init__(self, parse: Callable[[str], Hashable] = str, dtype: Any = None) -> None:
        self._parse = parse
        self._dtype = dtype

    def text_of(self, vertex: Hashable) -> str:
        return str(vertex)

    def encode(self, column: "pd.Series[Any]") -> pb.Cells:
        return as_cells(column)

    def decode(self, texts: Sequence[str]) -> "pd.Series[Any]":
        return pd.Series(list(map(self._parse, texts)), dtype=self._dtype)


class ListedIds(Ids):
    """Any objects. They go by what they print as if that tells them apart, and else by number."""

    def __init__(self, objects: Sequence[Hashable], dtype: Any, rule: str | None) -> None:
        labels = [str(one) for one in objects]
        firsts: dict[str, Hashable] = {}
        for label, one in zip(labels, objects, strict=True):
            if firsts.setdefault(label, one) is not one and rule is None:
                raise InvalidArgumentError(
                    f"the ids {firsts[label]!r} and {one!r} differ only in their type.\n"
                    '  If they are one vertex, pass ids="loose". If they are two, pass ids="exact".'
                )
        are_fit = all(0 < len(text) <= _LONGEST_LABEL and text.isprintable() for text in labels)
        if rule == "exact" and len(firsts) < len(labels):
            labels = [str(number) for number in range(len(objects))]
        elif not are_fit:
            numbers = {label: str(number) for number, label in enumerate(firsts)}
            labels = [numbers[label] for label in labels]
        self._labels = dict(zip(objects, labels, strict=True))
        self._objects = dict(zip(reversed(labels), reversed(objects), strict=True))
        self._dtype = dtype

    def text_of(self, vertex: Hashable) -> str:
        if vertex not in self._labels:
            raise InvalidArgumentError(f"the graph has no vertex {vertex!r}")
        return self._labels[vertex]

    def encode(self, column: "pd.Series[Any]") -> pb.Cells:
        return pb.Cells(text=pb.TextValues(values=map(self._labels.__getitem__, column.tolist())))

    def decode(self, texts: Sequence[str]) -> "pd.Series[Any]":
        return pd.Series(list(map(self._objects.__getitem__, texts)), dtype=self._dtype)


def ids_of(*given: "pd.Series[Any]", rule: str | None) -> Ids:
    """For vertices, sources and targets without missing values. Results keep their type."""
    columns = tuple(column for column in given if len(column) > 0) or given
    dtypes = {column.dtype for column in columns}
    dtype = dtypes.pop() if len(dtypes) == 1 else None
    kinds = {pd.api.types.infer_dtype(column) for column in columns}
    if kinds == {"integer"}:
        return PlainIds(int, dtype)
    if kinds == {"string"}:
        return PlainIds(str, dtype)
    for column in columns:
        _check_digits_are_kept(column)
    vertices, sources, targets = (column.tolist() for column in given)
    in_order = itertools.chain(
        vertices, itertools.chain.from_iterable(zip(sources, targets, strict=True))
    )
    return ListedIds(list(dict.fromkeys(in_order)), object if dtype is None else dtype, rule)


def _check_digits_are_kept(column: "pd.Series[Any]") -> None:
    """pandas and NumPy turn whole numbers into floats, which merges the large ones."""
    if column.dtype.kind != "f":
        return
    sizes = np.abs(column.to_numpy())
    if (lost := (sizes >= 2.0 ** (np.finfo(sizes.dtype).nmant + 1)) & (sizes <= 2.0**64)).any():
        raise InvalidArgumentError(
            f"the id {column.iloc[lost.argmax()]} is a float, which cannot tell whole numbers "
            "of that size apart; keep the ids as integers or as text"
        )
