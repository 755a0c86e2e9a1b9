"""Between the caller's ids and the engine's, which are text."""

import contextlib
import functools
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

from edgewise._arrow_types import array_of, integers_of
from edgewise._engine import native
from edgewise._errors import InvalidArgumentError

_LONGEST_LABEL = 1024

Cells = npt.NDArray[np.int64] | npt.NDArray[np.float64] | list[str]


def as_cells(values: "pd.Series[Any]") -> Cells:
    """Each with the text that it prints as. So a float32 of 0.1 is 0.1, and nothing longer."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(values.dtype.categories.dtype)
    kind = values.dtype.kind
    if kind in "iu" and not values.hasnans and (kind == "i" or (values < 2**63).all()):
        return np.ascontiguousarray(values.to_numpy(), np.int64)
    if values.dtype == np.float64:
        return np.ascontiguousarray(values.to_numpy(), np.float64)
    return list(map(str, values.to_numpy() if kind == "f" else values.tolist()))


def arrow_view(column: native.Column) -> pa.Array:
    """The very same memory, which has Arrow's layout."""
    buffers, validity = column.buffers(), column.validity()
    kind = pa.large_string() if len(buffers) == 2 else pa.from_numpy_dtype(buffers[0].dtype)
    shared = [None if one is None else pa.py_buffer(one) for one in (validity, *buffers)]
    return pa.Array.from_buffers(kind, len(column), shared)


@functools.cache
def _dtype_of_text() -> Any:
    return pd.Series([""]).dtype


class Ids(ABC):
    field: pa.Field | None = None  # Of the input, if that was Arrow.
    _dtype: Any = None

    @abstractmethod
    def text_of(self, vertex: Hashable) -> str: ...

    @abstractmethod
    def parse(self, text: str) -> Hashable: ...

    @abstractmethod
    def encode(self, column: "pd.Series[Any]") -> Cells: ...

    def decode(self, column: native.Column) -> Any:
        """Anything that a DataFrame takes as a column."""
        return pd.Series(list(map(self.parse, column.texts())), dtype=self._dtype)

    def to_arrow(self, texts: pa.Array) -> pa.Array:
        """Raises a ValueError if no one type holds them."""
        distinct = texts.dictionary_encode()
        objects = list(map(self.parse, distinct.dictionary.to_pylist()))
        return array_of(pd.Series(objects, dtype=self._dtype)).take(distinct.indices)

    def shown(self, text: str) -> str:
        return text


class PlainIds(Ids):
    """Text and integers, which stand for themselves."""

    def __init__(self, parse: Callable[[str], Hashable] = str, dtype: Any = None) -> None:
        self._parse = parse
        self._dtype = dtype

    def text_of(self, vertex: Hashable) -> str:
        return str(vertex)

    def parse(self, text: str) -> Hashable:
        return self._parse(text)

    def encode(self, column: "pd.Series[Any]") -> Cells:
        return as_cells(column)

    def decode(self, column: native.Column) -> Any:
        dtype: Any = self._dtype
        if self._parse is int and (integers := column.parsed_integers()) is not None:
            return (
                integers if dtype is None or dtype == np.int64 else pd.Series(integers, dtype=dtype)
            )
        if self._parse is not str:
            return super().decode(column)
        dtype = _dtype_of_text() if dtype is None else dtype
        if getattr(dtype, "storage", None) != "pyarrow" or isinstance(dtype, pd.ArrowDtype):
            return pd.Series(column.texts(), dtype=dtype)
        return dtype.__from_arrow__(arrow_view(column))

    def to_arrow(self, texts: pa.Array) -> pa.Array:
        if self._parse not in (str, int) or isinstance(self._dtype, pd.CategoricalDtype):
            return super().to_arrow(texts)
        if self._dtype is not None and not pd.api.types.is_object_dtype(self._dtype):
            return texts.cast(array_of(pd.Series([], dtype=self._dtype)).type)
        return integers_of(texts) if self._parse is int else texts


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

    def parse(self, text: str) -> Hashable:
        return self._objects[text]

    def shown(self, text: str) -> str:
        return str(self._objects.get(text, text))

    def encode(self, column: "pd.Series[Any]") -> Cells:
        return list(map(self._labels.__getitem__, column.tolist()))


def ids_of(*given: "pd.Series[Any]", rule: str | None) -> Ids:
    """For vertices, sources and targets without missing values. Results keep their type."""
    columns = tuple(column for column in given if len(column) > 0) or given
    dtype = _common_dtype(columns)
    kinds = set(map(kind_of, columns))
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


def kind_of(ids: "pd.Series[Any]") -> str:
    return pd.api.types.infer_dtype(getattr(ids.dtype, "categories", ids))


def _common_dtype(columns: "Sequence[pd.Series[Any]]") -> Any:
    dtypes: set[Any] = {column.dtype for column in columns}
    if len(dtypes) == 1:
        return dtypes.pop()
    if all(isinstance(dtype, pd.CategoricalDtype) for dtype in dtypes):
        with contextlib.suppress(TypeError):  # The categories differ in type, or in their order.
            return pd.api.types.union_categoricals([one.iloc[:0] for one in columns]).dtype
    return None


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
