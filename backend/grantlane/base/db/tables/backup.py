"""Backups and restores."""

from sqlalchemy import Index

from grantlane.base.db.tables import economy  # noqa: F401  (it declares `payments`)
from grantlane.base.db.tables.columns import metadata

Index("payments_by_account", metadata.tables["payments"].c.account_id)
