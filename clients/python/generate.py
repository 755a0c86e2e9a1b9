"""Writes the parts of the package that follow from the built program.

generate.py PROGRAM PACKAGE
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

TYPES = {
    "flag": "bool = False",
    "integer": "int | None = None",
    "number": "float | None = None",
    "vertex": "Hashable | None = None",
    "vertices": "Iterable[Hashable] | None = None",
}

MODULE = '''"""A method and a function for each algorithm. Generated from their declarations."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Unpack

if TYPE_CHECKING:
    import pandas as pd

    from edgewise._options import CallOptions, Edges
    from edgewise._steps import Table

__all__ = {names}


class Algorithms(ABC):
    @abstractmethod
    def run(self, algorithm: str, /, **options: object) -> Table: ...
{methods}{functions}'''

METHOD = '''
    def {name}(self, {star}{parameters}) -> Table:
        """{help}
        """
        return self.run({algorithm!r}, {arguments})
'''

FUNCTION = '''

def {name}(edges: Edges, {star}{parameters}**options: Unpack[CallOptions]) -> pd.DataFrame:
    """{help}
        **options: How to read the edges and where to run; see `edgewise.CallOptions`.
    """
    from edgewise._one_call import run_once

    return run_once(
        edges, lambda graph: graph.{name}({arguments}), options, uses_weights={uses_weights}
    )
'''


def run(*words: str) -> str:
    return subprocess.run(words, check=False, stdout=subprocess.PIPE, text=True).stdout


def fields_of(algorithm: dict[str, Any], indent: str) -> dict[str, str]:
    parameters, arguments = "", ""
    lines = [
        f"{algorithm['summary']}.",
        "",
        f"Columns: {', '.join(algorithm['columns'])}.",
        "",
        "Args:",
    ]
    for option in algorithm["options"]:
        name, kind = option["name"].replace("-", "_"), TYPES[option["type"]]
        parameters += f"{name}: {kind.split()[0] if option['required'] else kind}, "
        arguments += f"{name}={name}, "
        lines.append(f"    {name}: {option['help']}.")
    return {
        "algorithm": algorithm["name"],
        "name": algorithm["name"].replace("-", "_"),
        "star": "*, " if parameters else "",
        "parameters": parameters,
        "arguments": arguments,
        "uses_weights": str(algorithm["uses_weights"]),
        "help": f"\n{indent}".join(lines),
    }


def algorithms_module(program: str) -> str:
    algorithms = json.loads(run(program, "algorithms", "--json"))
    return MODULE.format(
        names=[fields_of(one, "")["name"] for one in algorithms],
        methods="".join(METHOD.format(**fields_of(one, 8 * " ")) for one in algorithms),
        functions="".join(FUNCTION.format(**fields_of(one, 4 * " ")) for one in algorithms),
    )


def packages_of_libraries(program: str) -> dict[str, str]:
    """For a machine that the wheel is taken to, and that lacks some."""
    if not shutil.which("dpkg-query"):
        return {}
    names = [line.split()[0] for line in run("ldd", program).splitlines() if "=>" in line]
    owners = run("dpkg-query", "--search", *(f"*/{name}" for name in names))
    return {Path(line.split()[-1]).name: line.split(":")[0] for line in owners.splitlines()}


def main(program: str, package: Path) -> None:
    (package / "_algorithms.py").write_text(algorithms_module(program))
    (package / "libraries.json").write_text(json.dumps(packages_of_libraries(program), indent=1))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
