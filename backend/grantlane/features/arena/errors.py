from grantlane.base.errors import Error

OFFER_EXPIRED = Error("offer_expired", 409, "That opponent is no longer on offer.")
