"""Exact edge betweenness on two cores: as threads, as worker processes, and as unrelated runs."""

import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import graphs
from contenders import Run, best, run_edgewise
from tables import ONE_THREAD, describe_machine, new_parser, print_header, print_row

SETUPS = {
    "Two threads": ["--threads", "2"],
    "Two worker processes": ["--workers", "2", *ONE_THREAD],
}


def report(program: Path, benchmark: graphs.Benchmark, folder: Path, rounds: int) -> None:
    words = [str(benchmark.path(folder)), *benchmark.flags()]
    runs: dict[str, list[Run]] = {name: [] for name in SETUPS}
    pairs = []
    for _ in range(rounds):
        with ThreadPoolExecutor(2) as pool:
            pairs.append(list(pool.map(run_edgewise, [program] * 2, [[*words, *ONE_THREAD]] * 2)))
        for name, flags in SETUPS.items():
            runs[name].append(run_edgewise(program, [*words, *flags]))

    print_header(benchmark.title(), "Seconds", "Share of that throughput", "Largest process (MB)")
    alone = pairs[0][0]
    seconds = min(statistics.mean(run.seconds for run in pair) for pair in pairs)
    print_row("Two one-thread runs at once", f"{seconds:.1f}", "", f"{alone.peak_megabytes:.0f}")
    for name, repeats in runs.items():
        if any(run.scores != alone.scores for run in repeats):
            sys.exit(f"{name}: the scores are not those of one thread, bit for bit")
        share = seconds / 2 / best(repeats)
        print_row(
            name, f"{best(repeats):.1f}", f"**{share:.0%}**", f"{repeats[0].peak_megabytes:.0f}"
        )


def main() -> None:
    options = new_parser("scaling", __doc__).parse_args()
    print(f"{describe_machine()}; the best of {options.rounds} rounds.")
    report(options.program, graphs.Benchmark("wing"), options.folder, options.rounds)


if __name__ == "__main__":
    main()
