"""Runs the program, for tests of what it reads and writes."""

import subprocess

from support import PROGRAM


def program(*words, **options):
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, check=False, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def scores(*words, **options):
    return program("run", "edge-betweenness", *words, **options)


def refusal(*words):
    done = subprocess.run([PROGRAM, "run", *words], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr
