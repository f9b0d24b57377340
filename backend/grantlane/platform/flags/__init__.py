"""Flags: why a guard declined or doubted."""
