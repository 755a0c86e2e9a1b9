"""What a client shares with its graphs, tables and futures. It lasts as long as any of them."""

import contextlib
import functools
from collections.abc import Callable

from edgewise._background import Background
from edgewise._closing import closer
from edgewise._engine import native
from edgewise._errors import InvalidArgumentError
from edgewise._leases import Leases
from edgewise._route import Route
from edgewise._watcher import Watcher
from edgewise.v1 import edgewise_pb2 as pb


class Session:
    """Threads may share it. When it closes, so does all that is in `cleanup`."""

    def __init__(
        self,
        connection: native.Connection,
        cleanup: contextlib.ExitStack,
        route: Callable[[], Route],
    ) -> None:
        self.route = route  # It also holds a local cluster, which would stop if it were collected.
        self.connection = connection
        self.leases = Leases(connection)
        self.watcher = Watcher(connection)
        self.background = Background()
        cleanup.callback(self.watcher.close)
        cleanup.callback(connection.close)
        cleanup.callback(self.leases.close)
        self.cleanup = cleanup.pop_all()
        self.close = closer(self, self.cleanup.close)
        # At exit the later closer runs first. So no callback is started while Python shuts down.
        closer(self, self.watcher.drop_all)

    @functools.cached_property
    def algorithms(self) -> dict[str, pb.AlgorithmInfo]:
        listed = map(pb.AlgorithmInfo.FromString, self.connection.list_algorithms())
        return {info.name: info for info in listed}

    def options_of(self, algorithm: str) -> dict[str, pb.OptionInfo]:
        if algorithm not in self.algorithms:
            raise InvalidArgumentError(
                f"there is no algorithm {algorithm!r}; the cluster has {', '.join(self.algorithms)}"
            )
        return {option.name: option for option in self.algorithms[algorithm].options}
