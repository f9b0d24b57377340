"""Backups and restores."""

from sqlalchemy import Index

from grantlane.db.tables import economy  # noqa: F401  (it declares `payments`)
from grantlane.db.tables.columns import metadata

Index("payments_by_account", metadata.tables["payments"].c.account_id)
