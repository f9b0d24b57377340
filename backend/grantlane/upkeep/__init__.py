"""Retention, and the reconcile sweep."""

from grantlane.jobs.model import Job

JOBS: list[Job] = []
