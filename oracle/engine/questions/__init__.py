"""Reads a typed question."""
