"""Replay a real game's saves, beside the jsonb baseline."""
