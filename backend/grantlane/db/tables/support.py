"""Ops keys, the audit log, pins and grants to everybody."""
