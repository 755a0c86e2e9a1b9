"""Where a coordinator is, and what it lets in."""

import dataclasses
import os
from pathlib import Path

from edgewise._engine import native


@dataclasses.dataclass(frozen=True)
class Access:
    """The fields are named as the flags are."""

    coordinator: str | None = None
    address_file: str | None = None
    token_file: str | None = None
    tls_ca: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None

    @classmethod
    def of(cls, **given: str | os.PathLike[str] | None) -> "Access":
        """Takes what is not given from the environment, as the command line does."""
        values = {name: os.environ.get(f"EDGEWISE_{name.upper()}") or None for name in given}
        if given["coordinator"] or given["address_file"]:
            values["coordinator"] = values["address_file"] = None
        values |= {name: os.fspath(value) for name, value in given.items() if value}
        if values["coordinator"]:
            values["address_file"] = None
        return cls(**values)

    def token(self) -> str | None:
        return Path(self.token_file).read_text().strip() if self.token_file else None

    def connect(self, reconnect_timeout: float) -> native.Connection:
        given = {name: value for name, value in dataclasses.asdict(self).items() if value}
        return native.Connection(given.pop("coordinator", ""), given, reconnect_timeout)
