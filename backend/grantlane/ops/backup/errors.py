class BackupError(Exception):
    """Its text is for the operator, and holds no secret."""


class BadArchive(BackupError):
    """It says nothing of the other archives, or of the place where they are kept."""
