from msgspec import Struct

from grantlane.call import Call
from grantlane.jobs.status import JobStatus, statuses
from grantlane.web.door import door


class Jobs(Struct):
    jobs: list[JobStatus]


@door("GET", "/api/ops/jobs", "ops_all")
async def list_jobs(call: Call) -> Jobs:
    """Each job that a server has looked at, with its last pass and the accounts that failed in it."""
    return Jobs(await statuses(call))


DOORS = [list_jobs]
