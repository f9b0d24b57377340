class StartError(Exception):
    """The server cannot start. The message is one line, for the operator, and holds no secret."""
