"""Retention, and the reconcile sweep."""

from grantlane.jobs.model import Job
from grantlane.upkeep import reconcile, retention

JOBS = [
    Job("retention", retention.visit, retention.finish, irreversible=True),
    Job("reconcile", reconcile.visit, irreversible=True),
]
