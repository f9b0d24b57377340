"""What every door shares: errors, bodies, auth and limits."""
