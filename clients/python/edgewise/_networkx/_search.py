"""Distances from given nodes, for all the functions that ask how far, or whether at all."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from edgewise._networkx._declining import Reason, decline_if
from edgewise._networkx._serving import Input
from edgewise._networkx._uploads import Array, Direction, Upload

Lengths = dict[Any, float]

# Below this, a whole number is still known after a few roundings of a float.
_LARGEST_WHOLE = 2.0**50


def has_whole_lengths(upload: Upload, terms: int = 1) -> bool:
    """Declines unless floats can stand for NetworkX's sums of so many distances."""
    if (weights := upload.weights) is None:
        return True
    decline_if(weights.dtype == object, Reason.INEXACT)
    if weights.dtype.kind == "f":
        return False
    decline_if(weights.sum(dtype=float) * terms >= _LARGEST_WHOLE, Reason.INEXACT)
    return True


class Search:
    """Making one declines whatever is to be declined, so a generator can search later.

    Floats are added as NetworkX adds them, since its users compare distances with `==`.
    """

    def __init__(
        self,
        G: Input,
        weight: Hashable = None,
        direction: Direction = "forward",
        cutoff: float | None = None,
    ) -> None:
        self._input = G
        self._upload = G.upload(weight, direction, rounds=True)
        self.is_whole = has_whole_lengths(self._upload)
        self._algorithm = "bfs" if weight is None else "sssp"
        self._cutoff = math.inf if cutoff is None else float(cutoff)

    @classmethod
    def by_levels(cls, G: Input, direction: Direction, cutoff: float | None) -> "Search":
        """Without weights, NetworkX finishes the level that a cutoff falls in."""
        return cls(G, None, direction, None if cutoff is None else np.ceil(float(cutoff)))

    def distances(self, *sources: int) -> Array:
        """By position, from the nearest of them. Other nodes beyond the cutoff are at infinity."""
        nearest = np.full(len(self._input), math.inf)
        radius = self._cutoff if 0 < self._cutoff < math.inf else None
        for source in sources:
            table = self._upload.run(self._algorithm, source=source, radius=radius)
            found = table.iloc[: len(nearest), 1]
            np.minimum(nearest, found.to_numpy(float, na_value=math.inf), out=nearest)
        nearest[nearest > self._cutoff] = math.inf
        nearest[list(sources)] = 0
        return nearest

    def typed(self, distance: float) -> float:
        return int(distance) if self.is_whole else float(distance)

    def lengths(self, *sources: int) -> Lengths:
        """Of the nodes that are reached: the sources, and then the nearest first."""
        distances = self.distances(*sources)
        order = np.argsort(distances, kind="stable")[: np.isfinite(distances).sum()]
        values = distances[order].astype(np.int64 if self.is_whole else float).tolist()
        starts: Lengths = {self._input.nodes[source]: 0 for source in sources}
        return starts | dict(zip(self._input.nodes_at(order), values, strict=True)) | starts

    def from_each(self) -> Iterator[tuple[Any, Lengths]]:
        return ((node, self.lengths(source)) for source, node in enumerate(self._input.nodes))
