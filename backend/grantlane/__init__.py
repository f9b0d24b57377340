"""Grantlane: a self-hosted backend for games that keep a JSON save."""
