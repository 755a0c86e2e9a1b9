"""Radii against igraph and as the area grows, and closures against one run of betweenness."""

import argparse
import tempfile
import time
from pathlib import Path

import igraph
import pandas as pd

from contenders import Run, best, run_edgewise, versions
from roads import made_up_country
from tables import (
    ONE_THREAD,
    checked_difference,
    describe_machine,
    new_parser,
    one_core,
    print_header,
    print_row,
)

RADII = (400, 800, 2000, 5000)
STREETS = ["--directed", "--multigraph", *ONE_THREAD]


def rounds_of(
    options: argparse.Namespace, words: list[str], algorithm: str = "edge-betweenness"
) -> list[Run]:
    return [run_edgewise(options.program, words, algorithm) for _ in range(options.rounds)]


def igraph_within(rows: pd.DataFrame) -> Run:
    """Times its four calls alone. The scores are those of the last radius."""
    ends, vertices = pd.factorize(rows[["u", "v"]].to_numpy().ravel())
    graph = igraph.Graph(len(vertices), ends.reshape(-1, 2), directed=True)
    lengths = rows["length"].tolist()
    start = time.perf_counter()
    scores = [graph.edge_betweenness(cutoff=radius, weights=lengths) for radius in RADII]
    return Run(time.perf_counter() - start, scores[-1])


def report_radii(options: argparse.Namespace, scratch: Path) -> None:
    """igraph refuses lengths of 0, so the two are compared without those rows."""
    whole = options.folder / "porto-osmnx.csv.gz"
    rows = pd.read_csv(whole, float_precision="round_trip").query("length > 0")
    rows.to_csv(scratch / "porto.csv", index=False)
    flags = [*STREETS, "--weight-column", "length", "--radius", ",".join(map(str, RADII))]
    theirs = [igraph_within(rows) for _ in range(options.rounds)]
    ours = rounds_of(options, [str(whole), *flags])
    alike = run_edgewise(options.program, [str(scratch / "porto.csv"), *flags])
    difference = checked_difference("porto-osmnx", alike.scores, theirs[0].scores)
    print_header(
        "Graph", "igraph, four calls (s)", "edgewise, one run (s)", "Speed-up", "Difference"
    )
    print_row(
        "`porto-osmnx`",
        f"{best(theirs):.1f}",
        f"{best(ours):.2f}",
        f"**{best(theirs) / best(ours):.0f}**",
        f"{difference:.0e}",
    )


def report_area(options: argparse.Namespace, scratch: Path) -> None:
    print_header("Vertices of a made-up country", "Seconds", "Microseconds a vertex")
    for side in (100, 316, 1000):
        country = made_up_country(scratch, side)
        words = [str(country.path(scratch)), *country.flags(), *ONE_THREAD, "--radius", "100000"]
        seconds = best(rounds_of(options, words))
        print_row(f"{side**2:,}", f"{seconds:.2f}", f"{seconds / side**2 * 1e6:.1f}")


def report_closures(options: argparse.Namespace, _scratch: Path) -> None:
    print_header(
        "`campo-grande-osmnx`, by", "`edge-betweenness` (s)", "`edge-vitality` (s)", "Ratio"
    )
    for column in ("travel_time", "length"):
        words = [str(options.folder / "campo-grande-osmnx.csv.gz"), *STREETS]
        words += ["--weight-column", column]
        once, closures = (
            best(rounds_of(options, words)),
            best(rounds_of(options, words, "edge-vitality")),
        )
        print_row(f"`{column}`", f"{once:.2f}", f"{closures:.1f}", f"**{closures / once:.0f}**")


PARTS = {"radii": report_radii, "area": report_area, "closures": report_closures}


def main() -> None:
    parser = new_parser("travel", __doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    print(f"{describe_machine()}; {versions()}; the best of {options.rounds} rounds.")
    with tempfile.TemporaryDirectory() as scratch, one_core():
        for part in options.only:
            PARTS[part](options, Path(scratch))


if __name__ == "__main__":
    main()
