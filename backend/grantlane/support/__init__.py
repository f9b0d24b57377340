"""Doors for helping players."""

from grantlane.jobs.model import Job
from grantlane.web.door import Door

DOORS: list[Door] = []
JOBS: list[Job] = []
