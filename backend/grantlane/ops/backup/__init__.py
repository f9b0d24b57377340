"""Archives of each account, and restoring from them."""

from grantlane.ops.backup import sweep
from grantlane.platform.jobs.model import Job

JOBS: list[Job] = [sweep.JOB]
