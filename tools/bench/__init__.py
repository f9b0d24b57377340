"""The save path against a jsonb baseline. docs/performance.md gives the method and the results."""
