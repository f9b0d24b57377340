"""Leaderboards. Each event moves one indexed key, so no read sorts and no schedule recomputes."""
