"""This side of the wire: the game, the copy of its state, and the file that keeps that."""
