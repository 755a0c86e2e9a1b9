"""What the tests share: paths, graphs, real processes and waiting."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import edgewise

SOURCE = Path(__file__).resolve().parents[2]
BUILD = SOURCE / os.environ.get("EDGEWISE_BUILD", "build")
PROGRAM = Path(sys.executable).with_name("edgewise")
HARBOUR = SOURCE / "examples" / "harbour.csv"
BUSIEST = [["Market", "North Bridge", 34], ["North Bridge", "Station", 34]]


def grid(side):
    ids = np.arange(side * side).reshape(side, side)
    pairs = [(ids[:, :-1], ids[:, 1:]), (ids[:-1], ids[1:])]
    sources, targets = (np.concatenate([pair[end].ravel() for pair in pairs]) for end in (0, 1))
    return pd.DataFrame({"source": sources, "target": targets})


def endless(client):
    """A table that takes far longer than any test."""
    return client.graph(grid(400)).edge_betweenness()


def rows(frame):
    return [list(row) for row in frame.itertuples(index=False)]


def until(condition):
    """Returns its first true value. The test's time limit ends a wait in vain."""
    while not (value := condition()):
        time.sleep(0.02)
    return value


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


def output_of(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def python(code, *arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-B", "-c", code, *arguments],
        cwd=Path(__file__).parent,
        stdout=subprocess.PIPE,
        text=True,
        **options,
    )


class Processes(contextlib.ExitStack):
    """A cluster of real processes on loopback, which are killed at the end."""

    def __init__(self, folder):
        super().__init__()
        self.program = PROGRAM
        self.address_file = folder / "address"

    def start(self, command, *flags):
        words = [self.program, command, "--address-file", self.address_file, *flags]
        process = self.enter_context(subprocess.Popen([*words, "--log-level=error"]))
        self.callback(process.kill)
        return process

    def coordinator(self, *flags):
        self.address_file.unlink(missing_ok=True)
        process = self.start("coordinator", "--listen=127.0.0.1:0", *flags)
        until(lambda: self.address_file.exists() or process.poll() is not None)
        return process

    def worker(self, name, *flags):
        return self.start("worker", "--device=cpu", "--threads=1", f"--name={name}", *flags)

    def client(self, **options):
        return self.enter_context(edgewise.Client(address_file=self.address_file, **options))
