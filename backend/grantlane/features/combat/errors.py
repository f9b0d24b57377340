from grantlane.base.errors import Error

NO_TEAM = Error("no_team", 409, "The stored save has no unit to fight with.")
