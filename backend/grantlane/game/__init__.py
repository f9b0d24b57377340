"""The public path of `load_game`."""
