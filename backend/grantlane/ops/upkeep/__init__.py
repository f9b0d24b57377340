"""Retention, and the reconcile sweep."""

from grantlane.ops.upkeep import reconcile, retention
from grantlane.platform.jobs.model import Job

JOBS = [
    Job("retention", retention.visit, retention.finish, irreversible=True),
    Job("reconcile", reconcile.visit, irreversible=True),
]
