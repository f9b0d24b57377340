"""Honest clients, a bad network and kill -9, against two servers on one database. See docs/explanation/probes.md."""
