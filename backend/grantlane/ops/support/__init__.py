"""Doors for helping players."""

from grantlane.ops.support import audit, broadcast, changes, compare, find, keys, pins, timeline

DOORS = [
    door
    for feature in (find, timeline, compare, changes, pins, broadcast, keys, audit)
    for door in feature.DOORS
]
JOBS = [broadcast.JOB]
