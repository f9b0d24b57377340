"""Cut, join and patch JSON as bytes. Nothing here does I/O."""
