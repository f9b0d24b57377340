"""The grant lane: mint, pending, and the ack in the save."""
