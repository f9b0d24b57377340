from grantlane.core.feature import Feature
from grantlane.ops.backup import sweep

FEATURE = Feature(name="Backups", jobs=[sweep.JOB])
