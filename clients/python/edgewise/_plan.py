"""From lazy steps to a job."""

from __future__ import annotations

import contextlib
import dataclasses
import os
from collections.abc import Sequence

from edgewise._errors import Error
from edgewise._future import SECONDS_TO_ANSWER, Future
from edgewise._ids import Ids, PlainIds
from edgewise._kept import Kept
from edgewise._session import Session
from edgewise.v1 import edgewise_pb2 as pb


@dataclasses.dataclass(frozen=True, eq=False)
class Origin:
    """The stored graph that steps go back to. A temporary one lasts as long as this does."""

    session: Session
    info: pb.GraphInfo
    ids: Ids
    kept: Kept | None
    jobs: list[str] = dataclasses.field(default_factory=list)  # That were submitted on it.

    @classmethod
    def of(
        cls,
        session: Session,
        info: bytes,
        ids: Ids,
        kept: Kept | None = None,
        *,
        is_temporary: bool = False,
    ) -> Origin:
        origin = cls(session, pb.GraphInfo.FromString(info), ids, kept)
        if is_temporary:
            session.leases.hold(origin.info.name, origin)
        return origin


@dataclasses.dataclass(frozen=True, eq=False)
class Node:
    origin: Origin
    kind: str  # For its name.
    action: pb.Step  # Without a name or inputs.
    inputs: tuple[Node, ...] = ()

    def then(self, kind: str, action: pb.Step, *others: Node) -> Node:
        return Node(self.origin, kind, action, (self, *others))


def name_all(last: Sequence[Node]) -> dict[Node, str]:
    names: dict[Node, str] = {}
    counts: dict[str, int] = {}
    waiting = list(last)
    for node in waiting:
        if node not in names:
            count = counts[node.kind] = counts.get(node.kind, 0) + 1
            names[node] = node.kind if count == 1 else f"{node.kind} {count}"
            waiting += node.inputs
    return names


def plan(last: Sequence[Node], *, are_graphs: bool = False) -> tuple[bytes, list[str]]:
    """Returns the job, which is safe to submit twice, and the name of each of these steps."""
    names = name_all(last)
    job = pb.Job(request_id=os.urandom(16).hex())
    (job.graphs if are_graphs else job.outputs).extend(dict.fromkeys(names[n] for n in last))
    for node, name in names.items():
        job.steps.add(name=name, inputs=[names[n] for n in node.inputs]).MergeFrom(node.action)
    return job.SerializeToString(), [names[node] for node in last]


def submit(session: Session, job: bytes, last: Sequence[Node]) -> str:
    """Returns its id. Ctrl-C leaves no job behind."""
    try:
        accepted = session.connection.submit(job)
    except KeyboardInterrupt:
        # The job may have arrived. The same request gives its id, and does not run it twice.
        with contextlib.suppress(Error, TimeoutError):
            arrived = session.connection.submit(job, SECONDS_TO_ANSWER)
            Future(session, arrived, "", PlainIds())._abandon()
        raise
    for origin in {node.origin for node in last}:
        origin.jobs.append(accepted)
    return accepted
