"""The save path against a jsonb baseline. docs/explanation/performance.md gives the method and the results."""
