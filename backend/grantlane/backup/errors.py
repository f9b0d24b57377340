class BackupError(Exception):
    """Its text is for the operator, and holds no secret."""
