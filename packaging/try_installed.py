"""Runs the main job in each way that an installed package offers, in the present folder.

try_installed.py HARBOUR.CSV
"""

import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

import edgewise

BUSIEST = [["Market", "North Bridge", 34.0]]


def run_program(*words: str) -> str:
    program = Path(sys.executable).with_name("edgewise")
    return subprocess.run([program, *words], check=True, stdout=subprocess.PIPE, text=True).stdout


def check(way: str, table: pd.DataFrame) -> None:
    if table.to_numpy().tolist() != BUSIEST:
        sys.exit(f"{way}: expected {BUSIEST}, and got\n{table}")
    print(f"{way}: ok")


def main(roads: str) -> None:
    check("Python", edgewise.edge_betweenness(roads, weighted=True, top=1))
    check(
        "Python on two workers", edgewise.edge_betweenness(roads, weighted=True, top=1, workers=2)
    )

    job = ("run", "edge-betweenness", "--weighted", "--top", "1", "--quiet")
    run_program(*job, roads, "-o", "top.csv")
    check("The command line", pd.read_csv("top.csv"))
    run_program(*job, roads, "--workers", "2", "-o", "top.csv")
    check("The command line on two workers", pd.read_csv("top.csv"))
    run_program("convert", roads, "roads.parquet", "--quiet")
    run_program(*job, "roads.parquet", "-o", "top.parquet")
    check("The command line on Parquet", pd.read_parquet("top.parquet"))

    # Workers that join a coordinator talk over UCX.
    serve = [Path(sys.executable).with_name("edgewise")]
    where = ("--address-file", "address", "--log-level", "warn")
    services = [
        subprocess.Popen([*serve, *words, *where])
        for words in (
            ("coordinator", "--listen", "127.0.0.1:0", "--no-state", "--min-workers", "2"),
            ("worker", "--name", "first", "--device", "cpu"),
            ("worker", "--name", "second", "--device", "cpu"),
        )
    ]
    try:
        while not Path("address").exists() and services[0].poll() is None:
            time.sleep(0.05)
        with edgewise.Client(address_file="address") as client:
            client.wait_for_workers(2, timeout=120)
            check(
                "A cluster", edgewise.edge_betweenness(roads, weighted=True, top=1, client=client)
            )
    finally:
        for service in reversed(services):
            service.terminate()
            service.wait()


if __name__ == "__main__":
    main(sys.argv[1])
