"""Ratings: Glicko-2, and what idle time and seasons do to it. Live matches and the arena share them."""
