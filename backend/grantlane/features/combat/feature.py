from grantlane.core.feature import Feature

FEATURE = Feature(name="Combat")
