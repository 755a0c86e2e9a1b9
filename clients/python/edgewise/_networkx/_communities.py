"""Communities: by Girvan and Newman's removals, by Leiden, and by label propagation."""

import random
from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx
import pandas as pd

from edgewise._networkx._components import sets_of
from edgewise._networkx._declining import Reason, decline_if, undrawn_if_declined
from edgewise._networkx._serving import Input, served
from edgewise._networkx._uploads import Upload

_USUAL_THETA = 0.01  # How far NetworkX's refinement strays from the greedy one, which is ours.


@served
def girvan_newman(G: Input, most_valuable_edge: object = None) -> Iterator[tuple[set[Any], ...]]:
    decline_if(most_valuable_edge is not None, Reason.FUNCTION)
    decline_if(G.graph.is_multigraph(), Reason.PARALLEL)
    decline_if(G.is_directed and len(G.ends) == 0, Reason.DIRECTED)
    return _splits(G, G.upload(None, "both"))


@served
def leiden_communities(
    G: Input,
    weight: Hashable = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: random.Random | None = None,
    metric: str = "modularity",
    theta: float = _USUAL_THETA,
) -> list[set[Any]]:
    if max_level is not None and max_level < 1:
        raise ValueError("max_level argument must be a positive integer or None")
    decline_if(max_level is not None, Reason.LEVELS)
    decline_if(metric != "modularity" or theta != _USUAL_THETA, Reason.UNKNOWN)
    return list(_drawn(G, G.upload(weight, parallel=True), "leiden", seed, resolution=resolution))


@served
def fast_label_propagation_communities(
    G: Input, *, weight: Hashable = None, seed: random.Random | None = None
) -> Iterator[set[Any]]:
    decline_if(weight is not None, Reason.WEIGHTED_VOTES)
    return _drawn(G, G.upload(parallel=True), "label-propagation", seed)


@served
def asyn_lpa_communities(
    G: Input, weight: Hashable = None, seed: random.Random | None = None
) -> Iterator[set[Any]]:
    decline_if(weight is not None, Reason.WEIGHTED_VOTES)
    decline_if(G.is_directed, Reason.DIRECTED)  # There, only successors vote.
    return _drawn(G, G.upload(), "label-propagation", seed)


def _drawn(
    G: Input, upload: Upload, algorithm: str, seed: random.Random | None, **options: object
) -> Iterator[set[Any]]:
    """The communities of an algorithm that takes a seed, in the order of their first nodes."""
    with undrawn_if_declined(seed):
        number = int(nx.utils.create_py_random_state(seed).randrange(1 << 31))
        labels = upload.values(algorithm, seed=number, **options)
    return sets_of(G, pd.factorize(labels)[0])


def _splits(G: Input, upload: Upload) -> Iterator[tuple[set[Any], ...]]:
    """Most callers want the first few. So each job goes four times as many splits as the last."""
    whole = tuple(sets_of(G, upload.values("components")))
    if len(G.ends) == 0:
        yield whole
    count, splits = len(whole), 1
    while count < len(G):
        wanted = min(len(whole) + splits, len(G))
        removals = upload.run("girvan-newman", "removals", communities=wanted)
        for row, after in enumerate(removals["communities"].tolist()):
            if after > count:
                count = after
                removed = removals[["source", "target"]][: row + 1]
                yield tuple(sets_of(G, upload.values("components", without=removed)))
        splits *= 4
