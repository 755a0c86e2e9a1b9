"""Makes the wheel's copies of libstdc++, libgcc, zlib and Expat its own.

manylinux expects these of the system, so auditwheel would leave them out. But conda-forge's
libraries need later ones than an old system has, and a slim one may have none. Python's process
may well have the system's too, so ours share no name with those: of a file, or of a version.
"""

import subprocess
from pathlib import Path

from elftools.elf.elffile import ELFFile

# With how the names of their versions begin.
_GCC = "libgcc_s.so.1"
_VERSIONS = {
    "libstdc++.so.6": (b"GLIBCXX_", b"CXXABI_"),
    "libexpat.so.1": (b"LIBEXPAT_",),
    "libz.so.1": (b"ZLIB_",),
    _GCC: (b"GCC_",),
}

# Of an Elf64_Sym: where its binding is, in the high half of a byte.
_INFO_OFFSET = 4
_GNU_UNIQUE = 10
_WEAK = 2


def own_name(name: str) -> str:
    return name.replace(".so", "_own.so") if name in _VERSIONS else name


def make_own(path: Path) -> None:
    """For one of those libraries, and for whatever uses them."""
    data = bytearray(path.read_bytes())
    with path.open("rb") as file:
        names, symbols = map(ELFFile(file).get_section_by_name, (".dynstr", ".dynsym"))
    assert names
    assert symbols

    # libgcc unwinds exceptions, and a process must have just one that does. So ours is only for
    # Highway, which wants its recent arithmetic, and throws nothing.
    strings = slice(names["sh_offset"], names["sh_offset"] + names["sh_size"])
    own = [name for name in _VERSIONS if name != _GCC or path.name.startswith(("libhwy", "libgcc"))]

    # The loader only compares the hashes of two versions, so they can stay as they are.
    for version in (version for name in own for version in _VERSIONS[name]):
        data[strings] = data[strings].replace(b"\0" + version, b"\0" + version.lower())

    # A unique symbol is one for the whole process, whatever its version. Two C++ libraries would
    # then share the numbers of some facets of a locale, and mix them up with their other facets.
    first = symbols["sh_offset"] + _INFO_OFFSET
    for info in range(first, first + symbols["sh_size"], symbols["sh_entsize"]):
        if data[info] >> 4 == _GNU_UNIQUE:
            data[info] = _WEAK << 4 | data[info] & 0xF
    path.write_bytes(data)

    renames = [word for name in own for word in ("--replace-needed", name, own_name(name))]
    subprocess.run(["patchelf", *renames, path], check=True)
