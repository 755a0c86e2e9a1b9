"""Makes a wheel that was built against conda-forge's libraries stand alone.

repair.py WHEEL PLATFORM FOLDER

It runs in the environment that the wheel was built in. auditwheel takes the libraries along and
checks the platform; this prepares them for it, and adds their licences.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from licences import add_licences
from own_libraries import make_own, own_name

MOST_BYTES = 60_000_000
PREFIX = Path(sys.prefix)


def run(*words: str | Path, **environment: str) -> str:
    done = subprocess.run(words, check=True, stdout=subprocess.PIPE, env=environment or None)
    return done.stdout.decode()


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def libraries_of(binaries: Iterable[Path]) -> dict[str, Path]:
    """Those of conda-forge that they need, directly or not, by the name that is asked for."""
    report = run("/usr/bin/ldd", *binaries, LD_LIBRARY_PATH=str(PREFIX / "lib"))
    found = (line.split() for line in report.splitlines() if "=> /" in line)
    paths = {name: Path(path).resolve() for name, _, path, _ in found}
    return {name: path for name, path in paths.items() if path.is_relative_to(PREFIX.resolve())}


def forget_prefix(path: Path) -> None:
    """OpenSSL and UCX would load settings and code from there, which elsewhere anyone may own."""
    prefix = bytes(PREFIX)
    path.write_bytes(path.read_bytes().replace(prefix, b"/dev/null".ljust(len(prefix), b"/")))


def repair(raw: Path, platform: str, work: Path) -> Path:
    wheel = (sys.executable, "-m", "wheel")
    run(*wheel, "unpack", raw, "--dest", work / "unpacked")
    (root,) = (work / "unpacked").iterdir()
    binaries = [path for path in root.rglob("*") if path.is_file() and is_elf(path)]
    libraries = libraries_of(binaries)

    (stage := work / "libraries").mkdir()
    for name, path in libraries.items():
        copy = stage / own_name(name)
        run("strip", "--strip-unneeded", path, "-o", copy)
        run("patchelf", "--set-soname", copy.name, "--set-rpath", "$ORIGIN", copy)
    for path in binaries:  # conda's compiler adds its own folder, where the originals lie.
        folders = run("patchelf", "--print-rpath", path).strip().split(":")
        within = ":".join(folder for folder in folders if folder.startswith("$ORIGIN"))
        run("patchelf", "--set-rpath", within, path)
    for path in (*binaries, *stage.iterdir()):
        make_own(path)
        forget_prefix(path)
    add_licences(root, libraries.values())
    # It names Debian's packages for libraries that are missing, and now none can be.
    (root / "edgewise/libraries.json").write_text("{}")

    run(*wheel, "pack", root, "--dest-dir", work)
    (packed,) = work.glob("*.whl")
    options = ("--plat", platform, "--ldpaths", stage, "--wheel-dir", work / "repaired")
    run(sys.executable, "-m", "auditwheel", "repair", *options, "-z9", packed)
    (repaired,) = (work / "repaired").iterdir()
    return repaired


def main(raw: Path, platform: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as work:
        wheel = repair(raw, platform, Path(work))
        size = wheel.stat().st_size
        if size >= MOST_BYTES:
            sys.exit(f"{wheel.name} has {size / 1e6:.1f} MB, and may have {MOST_BYTES / 1e6:.0f}")
        folder.mkdir(exist_ok=True)
        print(f"{shutil.move(wheel, folder / wheel.name)} has {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
