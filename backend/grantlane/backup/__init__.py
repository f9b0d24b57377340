"""Archives of each account, and restoring from them."""

from grantlane.backup import sweep
from grantlane.jobs.model import Job

JOBS: list[Job] = [sweep.JOB]
