"""Retention, and the reconcile sweep."""
