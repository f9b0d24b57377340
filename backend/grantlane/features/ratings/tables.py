"""The visible ratings."""

from sqlalchemy import BigInteger, Double, Text

from grantlane.base.db.tables.columns import Schema, Time, has, key

TABLES = Schema()

# As of `at`. visible.py applies what time has done since.
TABLES.per_account(
    "ratings",
    key("ladder", Text),
    has("rating", Double),
    has("deviation", Double),
    has("volatility", Double),
    has("games", BigInteger),
    has("wins", BigInteger),
    has("at", Time),
)
