"""Running the `edgewise` program that the package holds. Imports nothing that is slow."""

import contextlib
import functools
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from edgewise._errors import Error, InvalidArgumentError, UnavailableError

_PACKAGE = Path(__file__).parent
PROGRAM = _PACKAGE / "bin" / "edgewise"
_BAD_USAGE = 2
_SECONDS_TO_STOP = 35

# As it loads, UCX 1.22 spends 0.4 s on hooking the allocator. Only a worker's RDMA gains from that.
_QUICK_START = {"UCX_MEM_EVENTS": "no"}


def environment_for(words: Sequence[str]) -> dict[str, str]:
    return {**({} if words and words[0] == "worker" else _QUICK_START), **os.environ}


def check_libraries(path: str) -> None:
    """Refuses a program or a module that cannot load here, and names the packages that it lacks."""
    report = subprocess.run(["ldd", path], capture_output=True, text=True, check=False).stdout
    missing = sorted({line.split()[0] for line in report.splitlines() if "not found" in line})
    if not missing:
        return
    owners = json.loads((_PACKAGE / "libraries.json").read_text())
    packages = sorted({owners[name] for name in missing if name in owners})
    raise Error(
        f"edgewise needs system libraries that are missing: {', '.join(missing)}"
        + (f"\nInstall them with: sudo apt-get install {' '.join(packages)}" if packages else "")
    )


@functools.cache
def program() -> str:
    """Its path. Refuses one that cannot start here."""
    trial = subprocess.run(
        [PROGRAM, "--version"], env=environment_for([]), capture_output=True, text=True, check=False
    )
    if trial.returncode == 0:
        return str(PROGRAM)
    check_libraries(str(PROGRAM))
    raise Error(f"the edgewise program cannot start: {trial.stderr.strip()}")


def flags(options: Mapping[str, object]) -> list[str]:
    """Leaves out those that are None or False."""
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
        if value is not None and value is not False
    ]


def _environment(words: Sequence[str]) -> dict[str, str]:
    """Without the variables that name a cluster, since flags say all about that."""
    kept = ("EDGEWISE_INSTRUCTION_SET", "EDGEWISE_NCCL_LIBRARY", "EDGEWISE_NCCL_ABORT_TIMEOUT")
    return {
        k: v
        for k, v in environment_for(words).items()
        if k in kept or not k.startswith("EDGEWISE_")
    }


def _failure(status: int, log: str) -> Error:
    """The error of a command that has ended with this status and standard error."""
    message = ("\n" + log).rpartition("\nedgewise: ")[2].strip() or f"exit status {status}"
    return InvalidArgumentError(message) if status == _BAD_USAGE else UnavailableError(message)


class Service:
    """A command that serves until it is stopped, or until this process ends, however it does."""

    def __init__(self, words: Sequence[str]) -> None:
        self._log = tempfile.TemporaryFile("a+", errors="replace")  # noqa: SIM115 (until stop)
        self._process = subprocess.Popen(
            [program(), *words, "--lifeline"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=_environment(words),
            text=True,
            start_new_session=True,  # Ctrl-C is for the job, not for the cluster.
        )

    def read_line(self) -> str:
        assert self._process.stdout
        line: str = self._process.stdout.readline()
        if not line:
            self._process.wait()
            self.check_running()
        return line.strip()

    def check_running(self) -> None:
        if (status := self._process.poll()) is not None:
            self._log.seek(0)
            raise _failure(status, self._log.read())

    def stop(self) -> None:
        with self._log, self._process:
            self._process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_STOP)
            self._process.kill()


def main() -> None:
    """Becomes the program."""
    try:
        path = program()
    except Error as error:
        sys.exit(str(error))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited.
    os.execve(path, ["edgewise", *sys.argv[1:]], environment_for(sys.argv[1:]))
