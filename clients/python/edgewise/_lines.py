"""A GeoDataFrame of lines without ids. Its vertices are the points at which lines end."""

import itertools
from typing import Any

import numpy as np
import pandas as pd

from edgewise._engine import log, native
from edgewise._errors import InvalidArgumentError
from edgewise._options import GraphOptions, forbid


def geometry_of(frame: pd.DataFrame) -> str | None:
    """The label of a GeoDataFrame's active column."""
    name = getattr(getattr(frame, "geometry", None), "name", None)
    return name if name in frame.columns and frame[name].dtype.name == "geometry" else None


def joins_at_points(frame: pd.DataFrame, labels: list[str], options: GraphOptions) -> bool:
    if options.get("format") == "lines":
        forbid(options, 'format="lines"', "source_column", "target_column")
        if geometry_of(frame) is None:
            raise InvalidArgumentError('format="lines" takes a GeoDataFrame')
        return True
    is_told = options.keys() & {"source_column", "target_column", "format"}
    if is_told or geometry_of(frame) is None or native.names_ends(labels):
        return False
    for first, second in itertools.pairwise(labels):
        if native.are_twins(first, second):
            raise InvalidArgumentError(
                f"the columns {first!r} and {second!r} may be the ends of the lines.\n"
                "  If they are, name them as source_column and target_column. If lines meet "
                'where their end points are equal, pass format="lines".'
            )
    return True


def end_points(frame: pd.DataFrame) -> "tuple[pd.Series[Any], pd.Series[Any]]":
    """As tuples of coordinates. Lines that only cross, or that end close by, do not meet."""
    import shapely

    lines = np.array(frame[geometry_of(frame)].array, dtype=object)
    in_parts = shapely.get_type_id(lines) == shapely.GeometryType.MULTILINESTRING
    lines[in_parts] = shapely.line_merge(lines[in_parts], directed=True)
    is_line = shapely.get_type_id(lines) == shapely.GeometryType.LINESTRING
    if (is_unfit := ~is_line | shapely.is_empty(lines)).any():
        raise InvalidArgumentError(
            f"row {is_unfit.argmax()} is no single line, so it has no two ends; drop it, or "
            "split it with explode()"
        )
    has_heights = bool(shapely.has_z(lines).all())
    log.info("the frame names no ends, so its lines are joined at equal end points")

    def at(place: int) -> "pd.Series[Any]":
        points = shapely.get_coordinates(shapely.get_point(lines, place), include_z=has_heights)
        return pd.Series(list(map(tuple, points.tolist())), dtype=object)

    return at(0), at(-1)
