from grantlane.core.feature import Feature
from grantlane.ops.support import audit, broadcast, changes, compare, find, keys, pins, timeline

FEATURE = Feature(
    name="Support",
    routes=[
        door
        for each in (find, timeline, compare, changes, pins, broadcast, keys, audit)
        for door in each.DOORS
    ],
    jobs=[broadcast.JOB],
)
