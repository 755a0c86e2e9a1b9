"""The manual builds as a site that is whole, and needs no other host."""

import html
import inspect
import json
import re
import shutil
import subprocess
import urllib.parse
from html.parser import HTMLParser

import pytest

import edgewise
from support import BUILD, PROGRAM, SOURCE, output_of


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.loads = set(), [], []
        self.source = path.read_text()
        self.text = html.unescape(re.sub(r"<[^>]*>", "", self.source))
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name == "id":
                self.ids.add(value)
            elif name in ("href", "src"):
                (self.links if tag == "a" else self.loads).append(urllib.parse.urlsplit(value))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    output_of(SOURCE / "scripts/manual", "build", "--site-dir", folder)
    return folder


@pytest.fixture(scope="module")
def pages(site):
    return {path: Page(path) for path in site.rglob("*.html")}


def test_every_link_anchor_and_picture_leads_somewhere(site, pages):
    assert site / "index.html" in pages
    for path, page in pages.items():
        for url in page.links + page.loads:
            if url.scheme:
                continue
            name = urllib.parse.unquote(url.path) or path.name
            target = (site / name[1:] if name.startswith("/") else path.parent / name).resolve()
            target = target / "index.html" if target.is_dir() else target
            where = f"{path.relative_to(site)} has {url.geturl()}"
            assert target.is_relative_to(site) and target.is_file(), where
            if url.fragment:
                assert urllib.parse.unquote(url.fragment) in pages[target].ids, where


def test_nothing_is_loaded_from_another_host(site, pages):
    assert [url.geturl() for page in pages.values() for url in page.loads if url.netloc] == []
    for sheet in site.rglob("*.css"):
        assert not re.search(r"""(url\(|@import )["']?(https?:)?//""", sheet.read_text()), sheet


def test_files_outside_the_manual_are_shown_as_they_are(site, pages):
    for name in ("LICENSE", "deploy/kubernetes.yaml", "examples/busiest_roads.cc"):
        assert (SOURCE / name).read_text().strip() in pages[site / f"source/{name}.html"].text


def test_the_reference_has_every_public_name_with_its_members(site, pages):
    wanted = set(edgewise.__all__)
    for name in edgewise.__all__:
        thing = getattr(edgewise, name)
        if inspect.isclass(thing) and not issubclass(thing, Exception | dict):
            ours = [kind for kind in thing.__mro__ if kind.__module__.startswith("edgewise")]
            members = {member for kind in ours for member in vars(kind) if member[0] != "_"}
            wanted |= {f"{name}.{member}" for member in members}
    assert {f"edgewise.{name}" for name in wanted} - pages[site / "reference.html"].ids == set()


def test_the_reference_explains_each_option_of_each_algorithm(site, pages):
    parts = re.split(r'<h3 id="edgewise\.(\w+)"', pages[site / "reference.html"].source)
    entries = dict(zip(parts[1::2], parts[2::2], strict=True))
    algorithms = json.loads(output_of(PROGRAM, "algorithms", "--json"))
    for name in (algorithm["name"].replace("-", "_") for algorithm in algorithms):
        for option in inspect.signature(getattr(edgewise, name)).parameters.values():
            if option.kind == option.KEYWORD_ONLY:
                assert f"<b><code>{option.name}</code></b>" in entries[name], name


def test_the_reference_explains_each_option_that_the_functions_share(site, pages):
    source = pages[site / "reference.html"].source
    section = source.partition('<h2 id="options"')[2].partition("<h2")[0]
    explained = re.findall(r"<b><code>(?:<[^>]*>)*(\w+)", section)
    assert edgewise.CallOptions.__annotations__.keys() - set(explained) == set()


@pytest.mark.parametrize(
    ("page", "added", "complaint"),
    [
        ("docs/forgotten.md", "# Forgotten", "forgotten.md"),
        ("docs/cli.md", "[a](../examples/gone.csv)", "links to ../examples/gone.csv"),
        ("README.md", "[a](docs/cli.md#gone)", "does not contain an anchor '#gone'"),
    ],
)
def test_a_forgotten_page_or_a_broken_link_stops_the_build(page, added, complaint, tmp_path):
    checkout = tmp_path / "checkout"
    tracked = output_of("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=SOURCE)
    for name in tracked.split("\0"):
        if (SOURCE / name).is_file():
            (checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, checkout / name)
    with (checkout / page).open("a") as file:
        file.write(f"\n{added}\n")
    words = ["env", f"EDGEWISE_BUILD={BUILD}", checkout / "scripts/manual", "build"]
    ended = subprocess.run(words, capture_output=True, text=True, check=False)
    assert ended.returncode != 0
    assert complaint in ended.stderr
