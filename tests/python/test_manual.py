"""What the README, the Python page and the examples show is what happens."""

import doctest
import os
import re
import sys
from unittest import mock

import geopandas
import pytest

from support import BUILD, HARBOUR, SOURCE, output_of

README = (SOURCE / "README.md").read_text()


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(SOURCE)
    monkeypatch.setenv("PATH", f"{BUILD / 'bin'}:{os.environ['PATH']}")


def test_the_commands_of_the_readme_print_what_it_shows():
    ((command, shown),) = re.findall(r"```console\n\$ (.*)\n([^`]*)```", README)
    assert output_of("bash", "-c", command.replace("build/bin/", "")) == shown
    assert output_of("scripts/quickstart") == shown


def test_the_picture_of_the_readme_is_what_its_flags_draw(tmp_path):
    (tmp_path / "examples").symlink_to(SOURCE / "examples")
    (command,) = re.findall(r"```console\n\$ build/bin/(.*)", README)
    ((flags, others),) = re.findall(r"With `(.*)` in place of `(.*)`", README)
    output_of("bash", "-c", command.replace(others, flags), cwd=tmp_path)
    assert (tmp_path / "harbour.svg").read_text() == (SOURCE / "docs/harbour.svg").read_text()


@pytest.mark.parametrize(
    "page",
    ["input", "formats", "parquet", "travel", "maps", "algorithms", "estimates", "communities"],
)
def test_the_commands_of_a_page_print_what_it_shows(page, tmp_path):
    (tmp_path / "examples").symlink_to(SOURCE / "examples")
    text = "".join(re.findall(r"```console\n([^`]*)```", (SOURCE / f"docs/{page}.md").read_text()))
    blocks = re.findall(r"(?m)^((?:\$ .*\n)+)((?:(?!\$ ).*\n)*)", text)
    assert blocks
    for commands, shown in blocks:
        script = f"cd {tmp_path}; exec 2>&1\n" + re.sub(r"(?m)^\$ ", "", commands) + "true"
        assert output_of("bash", "-c", script) == shown


def test_the_staged_example_prints_what_its_page_shows():
    page = (SOURCE / "docs/adding-an-algorithm.md").read_text()
    ((command, shown),) = re.findall(r"```console\n\$ (.*)\n([^`]*)```", page)
    assert output_of("bash", "-c", command) == shown


def check_python_of(page):
    blocks = "\n".join(re.findall(r"```pycon\n(.*?)```", (SOURCE / page).read_text(), re.DOTALL))
    test = doctest.DocTestParser().get_doctest(blocks, {}, page, page, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/python.md", "docs/dask.md", "docs/networkx.md", "docs/communities.md"],
)
def test_the_python_of_a_page_prints_what_it_shows(page):
    check_python_of(page)


def test_the_tutorial_runs_and_draws_the_map_that_it_shows(tmp_path, monkeypatch):
    page = (SOURCE / "docs/streets.md").read_text()
    (tmp_path / "examples").symlink_to(SOURCE / "examples")
    monkeypatch.chdir(tmp_path)
    # The download is only held to the signature of the real one.
    with mock.patch("osmnx.graph_from_place", autospec=True) as download:
        exec(re.findall(r"```python\n([^`]*)```", page)[0], {})
    download.assert_called_once()

    check_python_of("docs/streets.md")
    output_of("bash", "-ec", re.findall(r"```sh\n([^`]*)```", page)[0])
    drawn, shown = (
        path.read_text() for path in (tmp_path / "town.svg", SOURCE / "docs/streets.svg")
    )
    assert sorted(drawn.splitlines()) == sorted(shown.splitlines())  # OSMnx promises no order.
    layer = geopandas.read_file("town.geojson")  # By GDAL, as QGIS does.
    assert layer.crs.to_epsg() == 4326
    assert layer["name"][layer["edge_betweenness"].idxmax()] == "Old Bridge"


def test_the_examples_in_python_and_cpp_agree_on_a_running_cluster(processes):
    processes.coordinator()
    processes.worker("only")
    arguments = [HARBOUR, processes.address_file.read_text().strip()]
    printed = output_of(sys.executable, "examples/busiest_roads.py", *arguments)
    assert printed.startswith("Market - North Bridge: 0.435897\n")
    assert printed == output_of("edgewise-example", *arguments)
    assert len(processes.client().jobs()) == 2


def test_the_example_of_several_steps_finds_what_is_cut_off():
    assert output_of(sys.executable, "examples/weak_spots.py", HARBOUR).endswith(
        "Cut off: North Bridge\n"
    )


def test_links_within_the_manual_lead_somewhere():
    for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                assert anchor in anchors, f"{page.name} links to {path}#{anchor}"
