"""The licences of all that a wheel holds of other people's code."""

import importlib.metadata
import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# These are compiled into our own files.
_COMPILED_IN = (
    "cccl", "cli11", "fast_float", "libarchive", "libboost-headers", "libhwy", "nlohmann_json",
    "tomlplusplus",
)  # fmt: skip

_INDEX = """This wheel holds these libraries, each under the licence in the folder of its name.
Those that are files of their own are in edgewise.libs, where a changed build can replace them.
They are conda-forge's builds, whose recipes name their sources.

"""


def _texts_of(package: dict[str, Any]) -> list[Path]:
    installed = (name for name in package["files"] if name.startswith("share/licenses/"))
    packed = Path(package["extracted_package_dir"], "info/licenses").rglob("*")
    return [*packed] or [Path(sys.prefix, name) for name in installed]


def _of_conda(libraries: Iterable[Path]) -> dict[str, tuple[str, list[Path]]]:
    files = {str(path.relative_to(Path(sys.prefix).resolve())) for path in libraries}
    records = (json.loads(path.read_text()) for path in Path(sys.prefix).glob("conda-meta/*.json"))
    packages = {package["name"]: package for package in records}
    # GCC's libraries come with their exception, but not with the licence that it is one to.
    (gpl,) = (path for path in _texts_of(packages["binutils"]) if path.name == "COPYING3")
    return {
        name: (
            f"{package['version']}, {package['license']}",
            _texts_of(package) + [gpl] * ("GCC-exception" in package["license"]),
        )
        for name, package in packages.items()
        if name in _COMPILED_IN or files & set(package["files"])
    }


def _of_nanobind() -> tuple[str, list[Path]]:
    package = importlib.metadata.distribution("nanobind")
    texts = [Path(file.locate()) for file in package.files or () if "LICENSE" in file.name]
    return f"{package.version}, BSD-3-Clause", texts


def _of_cuda(cache: Path) -> dict[str, tuple[str, list[Path]]]:
    """The runtime is linked in. Its terms lie in the toolkit, as an installer or a wheel has it."""
    for line in cache.read_text().splitlines():
        if line.startswith("CUDA_cudart_static_LIBRARY:"):
            folders = Path(line.partition("=")[2]).parents[:4]
            patterns = ("EULA.txt", "*/nvidia_cuda_runtime*/**/License.txt")
            found = (text for up in folders for pattern in patterns for text in up.glob(pattern))
            return {"cuda-runtime": ("NVIDIA's licence for the CUDA Toolkit", [*found][:1])}
    return {}


def add_licences(root: Path, libraries: Iterable[Path]) -> None:
    """To an unpacked wheel. Refuses a library without the text of one."""
    cache = Path(sys.prefix).parent / "build/CMakeCache.txt"
    everything = _of_conda(libraries) | {"nanobind": _of_nanobind()} | _of_cuda(cache)
    (metadata,) = root.glob("*.dist-info")
    folder = metadata / "licenses/bundled"
    lines = []
    for name, (terms, paths) in sorted(everything.items()):
        texts = [path for path in paths if path.is_file()]
        if not texts and name != "libsqlite":  # That is in the public domain.
            sys.exit(f"the licence of {name} was not found")
        for number, text in enumerate(texts):
            (folder / name).mkdir(parents=True, exist_ok=True)
            is_taken = (folder / name / text.name).exists()
            shutil.copy(text, folder / name / (f"{number}-{text.name}" if is_taken else text.name))
        lines.append(f"{name}: {terms}\n")
    (folder / "README.txt").write_text(_INDEX + "".join(lines))
