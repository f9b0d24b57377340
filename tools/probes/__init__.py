"""Checks that speak HTTP only, for any server of the example game. See docs/explanation/probes.md."""
