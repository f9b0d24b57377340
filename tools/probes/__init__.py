"""Checks that speak HTTP only, for any server of the example game. See docs/how-to/probe-a-server.md."""
