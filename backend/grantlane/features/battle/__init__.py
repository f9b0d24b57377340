"""Battles: a client says that it won, and the server decides what that is worth."""
