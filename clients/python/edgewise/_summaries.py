"""What a notebook shows of clusters and jobs. The coordinator has only a moment to answer."""

import collections
from collections.abc import Callable
from typing import Any

from edgewise._engine import native
from edgewise._errors import Error
from edgewise._html import card, grid, link
from edgewise.v1 import edgewise_pb2 as pb

_SECONDS_TO_ANSWER = 2


def name_in(enum: str, number: int) -> str:
    """Such as "done" for JOB_STATE_DONE."""
    name: str = pb.DESCRIPTOR.enum_types_by_name[enum].values_by_number[number].name
    return name.rpartition("_")[2].lower()


def job_summary(job: str, ask: Callable[[float], pb.JobStatus]) -> str:
    try:
        status = ask(_SECONDS_TO_ANSWER)
    except (Error, TimeoutError) as error:
        return card("Future", f"of job {job}", {"State": f"unknown: {error}"})
    facts = {
        "Job": status.description,
        "State": name_in("JobState", status.state),
        "Progress": f"{status.progress:.0%}",
        "Waiting for": status.waiting_for,
        "Error": status.error.message,
        "Warning": status.warning,
        "Figures": ", ".join(f"{one.name} = {one.value:.6g}" for one in status.figures),
    }
    return card("Future", f"of job {job}", facts)


def cluster_summary(
    kind: str, where: str, connect: Callable[[], native.Connection], dashboard: str = ""
) -> str:
    """`dashboard` is what to show if the coordinator names none."""
    try:
        connection = connect()
        status = pb.ClusterStatus.FromString(_briefly(connection.cluster_status))
        graphs = list(map(pb.GraphInfo.FromString, _briefly(connection.list_graphs)))
        jobs = list(map(pb.JobStatus.FromString, _briefly(connection.list_jobs)))
    except (Error, TimeoutError) as error:
        return card(kind, where, {"State": error})
    workers = [
        (one.rank if one.HasField("rank") else "", one.name, one.host, one.device, one.threads)
        for one in status.workers
    ]
    sizes = [(one.name, one.vertices, one.edges) for one in graphs]
    states = collections.Counter(name_in("JobState", job.state) for job in jobs)
    facts = {
        "State": name_in("ClusterState", status.state),
        "Workers": grid(("Rank", "Name", "Host", "Device", "Threads"), workers) or "none",
        "Graphs": grid(("Name", "Vertices", "Edges"), sizes) or "none with a name",
        "Jobs": ", ".join(f"{count:,} {state}" for state, count in states.items()) or "none",
        "Dashboard": link(status.dashboard_url or dashboard),
    }
    return card(kind, where, facts)


def _briefly(call: Callable[..., Any]) -> Any:
    return call(timeout=_SECONDS_TO_ANSWER)
