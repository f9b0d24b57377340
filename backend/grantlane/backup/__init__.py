"""Archives of each account, and restoring from them."""

from grantlane.jobs.model import Job

JOBS: list[Job] = []
