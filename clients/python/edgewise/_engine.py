"""Loads the engine, and speaks to it in the flags of the command line."""

import logging
from collections.abc import Mapping

from edgewise._program import check_libraries, flags

try:
    import edgewise._native as native
except ImportError as error:
    if error.path:
        check_libraries(error.path)
    raise

__all__ = ["flag_values", "log", "native"]

log = logging.getLogger("edgewise")


def flag_values(options: Mapping[str, object]) -> dict[str, list[str]]:
    return {name: [value] for name, _, value in (word.partition("=") for word in flags(options))}
