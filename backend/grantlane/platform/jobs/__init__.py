"""The one mechanism for periodic work."""
