"""Makes a site of Markdown that is written to be read in the repository. mkdocs.yml loads it."""

import inspect
import logging
import os
import re
from pathlib import Path
from typing import is_typeddict

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files

import edgewise

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
README = ROOT / "README.md"
LOGO = ROOT / "coordinator/dashboard/web/icon.svg"
PICTURES = {".png", ".svg"}
REFERENCE_MARK = "<!-- The reference goes here. -->"
# Its sections, each with what it changes of the options in mkdocs.yml.
SECTIONS = {
    "Algorithms": "{}",
    "Options": "{members: false, inherited_members: false}",
    "Classes": "{show_bases: false}",  # They are private.
    "Other functions": "{}",
    "Errors": "{}",
}

PAGE_ROW = re.compile(r"^\| \[(.+?)\]\(([^)#]+\.md)\) \|", re.MULTILINE)
# Code is matched only to be passed over, since a lambda of C++ looks like a link.
CODE_OR_LINK = re.compile(r"```.*?```|`[^`]*`|(?<=\]\()(?P<path>[^\s#:)]+)(?=[#)])", re.DOTALL)
CODE_ROW_OR_ITEM = re.compile(
    r"(?s:```.*?```)|(?P<row>^\|.*)|(?P<indent>^ {2,3}(?=- ))", re.MULTILINE
)


def place_of(path: Path) -> str:
    """Where the site has a file or a folder of the repository."""
    if path == README:
        return "index.md"
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    if path.parent == ROOT and path.suffix == ".md":
        return path.name.lower()
    # MkDocs leaves out names that start with a dot.
    name = f"source/{path.relative_to(ROOT).as_posix()}".replace("/.", "/_")
    return name if path.suffix in PICTURES else f"{name}.md"


def markdown_of(path: Path) -> str:
    """A page as it is written, a folder as a list of its files, and any other file as code."""
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    head = f"---\nsearch: {{exclude: true}}\n---\n# `{path.relative_to(ROOT)}`\n\n"
    if path.is_dir():
        names = sorted(one.name for one in path.iterdir() if not one.name.startswith((".", "__")))
        return head + "".join(f"- [`{name}`]({name})\n" for name in names)
    try:
        return f"{head}``````{path.suffix[1:]}\n{path.read_text(encoding='utf-8')}\n``````\n"
    except UnicodeDecodeError:
        return f"{head}This file is not text.\n"


def relinked(markdown: str, path: Path, linked: list[Path]) -> str:
    """Points its links at the site's places, and adds their targets to `linked`."""

    def relink(match: re.Match[str]) -> str:
        if not match["path"]:
            return match[0]
        target = ((path if path.is_dir() else path.parent) / match["path"]).resolve()
        if not target.exists() or not target.is_relative_to(ROOT):
            raise PluginError(f"{path.relative_to(ROOT)} links to {match[0]}, which is not there")
        linked.append(target)
        return os.path.relpath(place_of(target), Path(place_of(path)).parent)

    return CODE_OR_LINK.sub(relink, markdown)


def in_dialect(match: re.Match[str]) -> str:
    """MkDocs nests a list only by four spaces, and takes a bar in a cell's code unescaped."""
    if match["row"]:
        return re.sub(r"`[^`]*`", lambda code: code[0].replace(r"\|", "|"), match[0])
    return "    " if match["indent"] else match[0]


def section_of(name: str) -> str:
    thing = getattr(edgewise, name)
    if not inspect.isclass(thing):
        return "Algorithms" if hasattr(edgewise.Graph, name) else "Other functions"
    if issubclass(thing, Exception):
        return "Errors"
    return "Options" if issubclass(thing, dict) else "Classes"


def private_options() -> list[str]:
    """Those whose keys `CallOptions` inherits. A TypedDict does not remember its bases."""
    keys = edgewise.CallOptions.__annotations__.keys()
    return [
        f"{kind.__module__}.{kind.__name__}"
        for kind in dict.__subclasses__()
        if kind.__module__.startswith("edgewise.")
        and kind.__name__ not in edgewise.__all__
        and is_typeddict(kind)
        and kind.__annotations__.keys() <= keys
    ]


def reference() -> str:
    """Has mkdocstrings describe each public name."""
    paths: dict[str, list[str]] = {title: [] for title in SECTIONS}
    for name in edgewise.__all__:
        paths[section_of(name)].append(f"edgewise.{name}")
    paths["Options"] += private_options()
    blocks = []
    for title, options in SECTIONS.items():
        blocks += [f"## {title}", *(f"::: {path}\n    options: {options}" for path in paths[title])]
    return "\n\n".join(blocks)


def on_config(config: MkDocsConfig) -> None:
    # Griffe cannot work out `__all__` from the source, and `reference` does not need it to.
    logging.getLogger("mkdocs.plugins.griffe").addFilter(
        lambda record: "Unsupported item in edgewise.__all__" not in record.getMessage()
    )
    rows = PAGE_ROW.findall(README.read_text(encoding="utf-8"))
    config.nav = [{"Home": "index.md"}, *({title: place_of(ROOT / path)} for title, path in rows)]


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Adds the README, and all that a page links to outside docs/."""
    waiting, seen = [README, LOGO, *DOCS.glob("*.md")], set()
    while waiting:
        path = waiting.pop()
        if path in seen:
            continue
        seen.add(path)
        place = place_of(path)
        if earlier := files.get_file_from_path(place):
            files.remove(earlier)
        if not place.endswith(".md"):
            files.append(File.generated(config, place, abs_src_path=str(path)))
            continue
        text = markdown_of(path)
        if path.suffix == ".md" or path.is_dir():
            text = CODE_ROW_OR_ITEM.sub(in_dialect, relinked(text, path, waiting))
        text = text.replace(REFERENCE_MARK, reference()) if path.parent == DOCS else text
        files.append(File.generated(config, place, content=text))
    return files
