"""Budgets and first wins."""

from sqlalchemy import BigInteger, Double, Text

from grantlane.base.db.tables.columns import Schema, Time, has, key

TABLES = Schema()

TABLES.per_account("battle_budgets", has("spawns", Double), has("chains", Text), has("at", Time))

TABLES.per_realm("first_wins", key("encounter", Text), has("generation", BigInteger))
