"""Runs clang-tidy on these sources, but for those that passed before with all the same inputs.

tidy.py FILE...

Files that are compiled as one unit are linted as one too. They are put end to end rather than
included, since the analyzer and some checks look only at the main file.
"""

import bisect
import concurrent.futures
import dataclasses
import hashlib
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# What stands in for a part that the first has is compiled only in the last.
BUILDS = ("build", "build-wheel", "build-cpu")
TIDY = "clang-tidy-22"
PASSES = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache", "edgewise", "tidy")
# It also makes readability-duplicate-include start anew.
BETWEEN_FILES = "#undef EDGEWISE_NEXT_FILE\n"


@dataclasses.dataclass
class Unit:
    files: list[Path]
    compiler: str
    flags: list[str]


def units_of(wanted: set[Path]) -> Iterator[Unit]:
    """Takes the files that it yields out of `wanted`."""
    for listing in (ROOT / build / "compile_commands.json" for build in BUILDS):
        for entry in json.loads(listing.read_text()) if listing.exists() else ():
            members = [source := Path(entry["file"])]
            if "units" in source.parts and source.suffix == ".cc":
                members = [ROOT / name for name in re.findall('"(.*)"', source.read_text())]
            if files := [file for file in members if file in wanted]:
                wanted.difference_update(files)
                compiler, *flags = shlex.split(entry["command"].rpartition(" -o ")[0])
                yield Unit(files, compiler, flags)


def key_of(unit: Unit, main: Path, config: Path) -> str:
    """With all that it includes, and with the comments, since they can silence a check."""
    expand = [unit.compiler, *unit.flags, "-E", "-C", "-dD", "-fno-working-directory", str(main)]
    inputs = [subprocess.check_output(words) for words in (expand, [TIDY, "--version"])]
    inputs += [path.read_bytes() for path in (ROOT / ".clang-tidy", config, Path(__file__))]
    text = b"".join([*inputs, " ".join(unit.flags).encode()])
    return hashlib.sha256(text.replace(bytes(main), b"").replace(bytes(ROOT), b"")).hexdigest()


def findings_in(unit: Unit) -> str:
    texts = [file.read_text() + BETWEEN_FILES for file in unit.files]
    starts = list(itertools.accumulate((text.count("\n") for text in texts), initial=0))

    def in_its_file(place: re.Match[str]) -> str:
        index = bisect.bisect_left(starts, int(place[1])) - 1
        return f"{unit.files[index]}:{int(place[1]) - starts[index]}"

    is_test = unit.files[0].is_relative_to(ROOT / "tests")
    config = ROOT / ("tests/.clang-tidy" if is_test else ".clang-tidy")
    with tempfile.NamedTemporaryFile("w", suffix=".cc", dir=ROOT / "build") as joined:
        joined.writelines(texts)
        joined.flush()
        main = Path(joined.name) if len(texts) > 1 else unit.files[0]
        if (passed := PASSES / key_of(unit, main, config)).exists():
            return ""
        # Findings count in the project's own headers, and not in generated ones.
        headers = [f"--header-filter=^{ROOT}/", "--exclude-header-filter=/build[^/]*/"]
        flags = [*unit.flags, "-Wno-unknown-warning-option", "-fno-caret-diagnostics"]
        words = [TIDY, "--quiet", f"--config-file={config}", *headers, str(main), "--", *flags]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        said = done.stdout + done.stderr or f"{TIDY} failed on {unit.files[0]}\n"
        return re.sub(re.escape(joined.name) + r":(\d+)", in_its_file, said)
    passed.touch()
    return ""


def main(names: list[str]) -> bool:
    wanted = {Path(name).resolve() for name in names}
    units = sorted(units_of(wanted), key=lambda unit: -len(unit.files))
    for file in sorted(wanted):
        print(f"Not linted, since no build compiles it: {file}", file=sys.stderr)
    is_clean = not wanted or os.getenv("EDGEWISE_CUDA") != "ON"
    PASSES.mkdir(parents=True, exist_ok=True)
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for findings in filter(None, pool.map(findings_in, units)):
            print(findings, end="", flush=True)
            is_clean = False
    return is_clean


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
