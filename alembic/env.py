"""Run by grantlane.db, which supplies the connection and the options, and owns the transaction."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
