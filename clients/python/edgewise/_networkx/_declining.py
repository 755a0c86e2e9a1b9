"""How the backend leaves a call to NetworkX: by NotImplementedError, with nothing used up."""

import contextlib
import enum
import functools
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np


class Reason(enum.Enum):
    """The manual has a row for each, under these words."""

    FUNCTION = "A function as an argument"
    NOT_NUMBERS = "Weights that are not numbers"
    REFUSED = "Values that the engine refuses"
    ZERO_LENGTH = "Weights of 0 in betweenness"
    UNEVEN_TIES = "Ties that NetworkX splits by a rule of its own"
    INEXACT = "Distances that a float cannot hold"
    NO_SAMPLE = "A sample of no nodes"
    ITERATOR = "An iterator that NetworkX reads twice"
    START = "A starting vector"
    DANGLING = "Dangling weights of their own"
    BETA = "A beta for each node"
    UNSCALED = "Hubs and authorities that are not normalized"
    UNSETTLED = "An iteration that does not converge"
    WORKED_OUT = "Values that the caller has worked out"
    DIRECTED = "A rule of NetworkX's own for directed graphs"
    PARALLEL = "Parallel edges in Girvan-Newman"
    WEIGHTED_VOTES = "Weights in label propagation"
    LEVELS = "A limit on the levels of Leiden"
    UNKNOWN = "An option that the engine lacks"
    UNDEFINED = "A question about nodes that are not there"


class Declined(NotImplementedError):
    def __init__(self, reason: Reason, detail: object = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self._detail = detail

    def __str__(self) -> str:
        return f"edgewise declines this. {self.reason.value}: {self._detail}".removesuffix(": ")


def decline_if(condition: object, reason: Reason) -> None:
    if condition:
        raise Declined(reason)


@contextlib.contextmanager
def undrawn_if_declined(seed: Any) -> Iterator[None]:
    """NetworkX then draws for itself, and must find the caller's seed as it was."""
    source = getattr(seed, "_rng", seed)  # That is where NetworkX wraps one of NumPy's.
    restore: Callable[[], object]
    if isinstance(source, np.random.Generator):
        bits = source.bit_generator
        restore = functools.partial(setattr, bits, "state", bits.state)
    elif isinstance(source, np.random.RandomState):
        restore = functools.partial(source.set_state, source.get_state())
    elif isinstance(source, random.Random) and not isinstance(source, random.SystemRandom):
        restore = functools.partial(source.setstate, source.getstate())
    else:
        restore = contextlib.nullcontext
    try:
        yield
    except NotImplementedError:
        restore()
        raise
