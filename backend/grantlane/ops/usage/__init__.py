"""Who writes what: totals by route and table, the request log, and the write budget."""
