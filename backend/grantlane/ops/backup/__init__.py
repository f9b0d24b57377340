"""Archives of each account, and restoring from them."""
