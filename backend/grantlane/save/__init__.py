"""Saves: the fence, history, and the writes that ops make."""
