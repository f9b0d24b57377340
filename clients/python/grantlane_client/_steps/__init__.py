"""The steps of a round of talk with the server."""
