"""The jobs, for Prometheus."""

from collections.abc import Callable, Iterator, Sequence

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from grantlane.platform.jobs.status import JobStatus

_GAUGES: dict[str, tuple[str, Callable[[JobStatus], float]]] = {
    "last_success_timestamp_seconds": (
        "When a pass last ended with no failed account, or 0",
        lambda job: job.succeeded_at.timestamp() if job.succeeded_at else 0,
    ),
    "failed_accounts": (
        "Accounts that the last pass had to pass over",
        lambda job: job.last_pass.failed if job.last_pass else 0,
    ),
    "paused": (
        "1 while an outage holds the last pass up",
        lambda job: bool(job.last_pass and job.last_pass.error and job.state in ("paused", "running")),
    ),
    "overdue": ("1 when a pass has been owed for six hours", lambda job: job.overdue),
}


class Gauges(Collector):
    def __init__(self, jobs: Sequence[JobStatus], *, clock_is_doubted: bool) -> None:
        self._jobs, self._clock_is_doubted = jobs, clock_is_doubted

    def collect(self) -> Iterator[GaugeMetricFamily]:
        about = "1 while jobs that cannot be undone wait for this server's clock to be believed"
        yield GaugeMetricFamily("grantlane_clock_doubted", about, self._clock_is_doubted)
        for name, (about, value) in _GAUGES.items():
            # Not `job`, which is the label that Prometheus gives to what it scrapes.
            family = GaugeMetricFamily(f"grantlane_job_{name}", about, labels=["name"])
            for job in self._jobs:
                family.add_metric([job.name], float(value(job)))
            yield family
