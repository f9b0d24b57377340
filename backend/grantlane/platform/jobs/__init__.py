"""The one mechanism for work outside a request: periodic jobs, and one-off tasks."""
