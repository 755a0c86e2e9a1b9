"""The NetworkX backend. NetworkX looks here for each function, by the name that it has there."""

from edgewise._networkx import (  # noqa: F401 (each adds to SERVED)
    _betweenness,
    _closeness,
    _communities,
    _components,
    _degrees,
    _eccentricity,
    _lengths,
    _reach,
    _spectral,
    _triangles,
)
from edgewise._networkx._choosing import should_run
from edgewise._networkx._serving import SERVED, convert_from_nx, convert_to_nx

__all__ = ["convert_from_nx", "convert_to_nx", "should_run"]

globals().update(SERVED)
