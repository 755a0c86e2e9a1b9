"""Writes the parts of the package that follow from the built program.

generate.py PACKAGE DESCRIPTORS PROGRAM MODULE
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
    "numbers": "float | Iterable[float] | None = None",
    "table": "SideTable | None = None",
    "vertex": "Hashable | None = None",
    "vertices": "Vertices | None = None",
}

IMPORTS = """from collections.abc import Hashable, Iterable
from typing import Literal, Unpack, overload

import pandas as pd
import pyarrow as pa

from edgewise._options import SideTable, Vertices
"""

METHODS = '''"""A method for each algorithm. Generated from their declarations."""

from abc import ABC, abstractmethod
{imports}
from edgewise._table import Table


class Algorithms(ABC):
    @abstractmethod
    def run(self, algorithm: str, /, **options: object) -> Table: ...
{methods}'''

FUNCTIONS = '''"""A function for each algorithm. Generated from their declarations."""

{imports}
from edgewise._one_call import CallOptions, run_once
from edgewise._options import Edges, Output

__all__ = {names}
{functions}'''

METHOD = '''
    def {name}(self, {star}{parameters}) -> Table:
        """{about}{args}{options}
        """
        return self.run({algorithm!r}, {arguments})
'''

FUNCTION = '''

@overload
def {name}(
    {graph}: Edges, *, {parameters}output: Literal["pandas"] = "pandas",
    **options: Unpack[CallOptions],
) -> pd.DataFrame: ...
@overload
def {name}(
    {graph}: Edges, *, {parameters}output: Literal["arrow"], **options: Unpack[CallOptions]
) -> pa.Table: ...
def {name}(
    {graph}: Edges, *, {parameters}output: Output = "pandas", **options: Unpack[CallOptions]
) -> pd.DataFrame | pa.Table:
    """{about}

    Args:
        {graph}: A path, a table, a matrix, a NetworkX graph, or tuples.{options}
        output: "pandas" for a DataFrame, or "arrow" for a `pyarrow.Table`.
        **options: How to read the edges and where to run; see `edgewise.CallOptions`.
    """
    return run_once(
        {graph}, lambda graph: graph.{name}({arguments}), options, output=output,
        uses_weights={uses_weights}, of_edges={of_edges},
    )
'''


# What protoc writes would refuse any runtime that is older than itself.
MESSAGES = '''"""The messages of the public API. Generated from its description."""

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.internal import builder

_FILES = descriptor_pb2.FileDescriptorSet.FromString({descriptors!r})
DESCRIPTOR = descriptor_pool.Default().AddSerializedFile(_FILES.file[0].SerializeToString())
builder.BuildTopDescriptorsAndMessages(DESCRIPTOR, __name__, globals())
'''


def run(*words: str) -> str:
    return subprocess.run(words, check=False, stdout=subprocess.PIPE, text=True).stdout


def fields_of(algorithm: dict[str, Any], indent: str) -> dict[str, str]:
    parameters, arguments, options = "", "", ""
    for option in algorithm["options"]:
        name, kind = option["name"].replace("-", "_"), TYPES[option["type"]]
        required = kind.replace(" | None", "").removesuffix(" = None")
        parameters += f"{name}: {required if option['required'] else kind}, "
        arguments += f"{name}={name}, "
        options += f"\n{indent}    {name}: {option['help']}."
    return {
        "algorithm": algorithm["name"],
        "name": algorithm["name"].replace("-", "_"),
        "graph": "network"
        if any(one["name"] == "edges" for one in algorithm["options"])
        else "edges",
        "star": "*, " if parameters else "",
        "parameters": parameters,
        "arguments": arguments,
        "uses_weights": str(algorithm["uses_weights"]),
        "of_edges": str(algorithm["columns"][0] == "source"),
        "about": f"{algorithm['summary']}.\n\n{indent}Columns: {', '.join(algorithm['columns'])}.",
        "args": f"\n\n{indent}Args:" if options else "",
        "options": options,
    }


def modules_of(program: str) -> dict[str, str]:
    algorithms = json.loads(run(program, "algorithms", "--json"))
    names = [fields_of(one, "")["name"] for one in algorithms]
    methods = "".join(METHOD.format(**fields_of(one, 8 * " ")) for one in algorithms)
    functions = "".join(FUNCTION.format(**fields_of(one, 4 * " ")) for one in algorithms)
    return {
        "_names.py": f"FUNCTIONS = {names}\n",
        "_methods.py": METHODS.format(imports=IMPORTS, methods=methods),
        "_functions.py": FUNCTIONS.format(imports=IMPORTS, names=names, functions=functions),
    }


def packages_of_libraries(*binaries: str) -> dict[str, str]:
    """For a machine that the wheel is taken to, and that lacks some."""
    if not shutil.which("dpkg-query"):
        return {}
    needed = run("ldd", *binaries).splitlines()
    names = {line.split()[0] for line in needed if "=> /lib/" in line or "=> /usr/lib/" in line}
    owners = run("dpkg-query", "--search", *(f"*/{name}" for name in sorted(names)))
    return {Path(line.split()[-1]).name: line.split(":")[0] for line in owners.splitlines()}


def main(package: Path, descriptors: Path, program: str, module: str) -> None:
    (package / "v1/edgewise_pb2.py").write_text(
        MESSAGES.format(descriptors=descriptors.read_bytes())
    )
    for name, text in modules_of(program).items():
        (package / name).write_text(text)
    libraries = packages_of_libraries(program, module)
    (package / "libraries.json").write_text(json.dumps(libraries, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
