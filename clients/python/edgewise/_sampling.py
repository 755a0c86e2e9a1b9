"""Which columns must be looked at, before a table can be laid out."""

from collections.abc import Sequence

from edgewise._engine import flag_values, native
from edgewise._options import GraphOptions, subset

_DECIDING = ("source_column", "target_column", "weight_column", "weighted")


def columns_to_sample(names: Sequence[str], options: GraphOptions) -> list[str]:
    """Those whose first rows may matter. None do, if names and options settle it all."""
    given = {key: value for key, value in subset(options, GraphOptions).items() if key in _DECIDING}
    return [names[place] for place in native.columns_to_sample(names, flag_values(given))]
