"""The protocol's rules, with no storage, network or game."""
