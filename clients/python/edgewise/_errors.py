"""What can go wrong. Each is also the built-in exception that Python has for it, if any."""

import concurrent.futures
import re

# The flags for reading and for access.
_FLAG = re.compile(
    r"--(?:(no-)?(header|comments|zero-edges)|(un)?(directed)"
    r"|(source-column|target-column|weight-column|skip-lines|ids|repeats|format|delimiter"
    r"|decimal-mark|encoding|tls-ca|token-file))\b"
)


def _as_keyword(flag: re.Match[str]) -> str:
    no, switch, un, directed, name = flag.groups()
    keyword = (switch or directed or name).replace("-", "_")
    return f"{keyword}=..." if name else f"{keyword}={not (no or un)}"


class Error(Exception):
    """Says what is wrong, where, and what to do about it."""


class InvalidArgumentError(Error, ValueError):
    """Bad input or options. Trying again will not help."""

    def __str__(self) -> str:
        message = super().__str__()
        keywords = ", ".join(dict.fromkeys(map(_as_keyword, _FLAG.finditer(message))))
        return (
            f"{message}\n  In Python, these flags are keywords: {keywords}" if keywords else message
        )


class NotFoundError(Error, LookupError):
    """No such graph or job."""


class AlreadyExistsError(Error):
    """The name is taken."""


class UnavailableError(Error, ConnectionError):
    """The coordinator or a worker cannot be reached, or was lost."""


class UnauthenticatedError(Error, PermissionError):
    """The token is missing or wrong."""


class ResourceExhaustedError(Error):
    """The cluster is out of memory or disk."""


class CancelledError(Error, concurrent.futures.CancelledError):
    """The job was cancelled."""


class InputWarning(UserWarning):
    """The files hold no edges. Whatever could be read in two ways is an error instead."""


# By the numbers of gRPC's statuses.
_KINDS: dict[int, type[Error]] = {
    1: CancelledError,
    3: InvalidArgumentError,
    5: NotFoundError,
    6: AlreadyExistsError,
    8: ResourceExhaustedError,
    14: UnavailableError,
    16: UnauthenticatedError,
}


def error_of(code: int, message: str) -> Error:
    return _KINDS.get(code, Error)(message)
