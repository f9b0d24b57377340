from grantlane.core.feature import Feature
from grantlane.features.ratings import tables

FEATURE = Feature(name="Ratings", tables=tables.TABLES)
