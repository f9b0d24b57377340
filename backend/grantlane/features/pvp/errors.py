from grantlane.base.errors import Error

PENALISED = Error(
    "penalised", 409, "The player dodged a ready check, and may queue again in `retry_in` seconds."
)
