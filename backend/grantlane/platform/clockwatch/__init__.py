"""Whether the server's clock can be believed. What cannot be undone waits while it is doubted."""

from grantlane.platform.clockwatch.watch import check, doubt, is_doubted, trust, watching

__all__ = ["check", "doubt", "is_doubted", "trust", "watching"]
