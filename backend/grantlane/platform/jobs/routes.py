from msgspec import Struct

from grantlane.platform import clockwatch
from grantlane.platform.call import Call
from grantlane.platform.jobs.status import JobStatus, statuses
from grantlane.platform.web.door import door


class Jobs(Struct):
    """`clock_doubt` says why the jobs that cannot be undone are waiting, if they are."""

    jobs: list[JobStatus]
    clock_doubt: str | None


@door("GET", "/api/ops/jobs", "ops_all")
async def list_jobs(call: Call) -> Jobs:
    """Each job that a server has looked at, with its last pass and the accounts that failed in it."""
    return Jobs(await statuses(call), clockwatch.doubt(call))


DOORS = [list_jobs]
