"""Turns outcomes and reports into words and JSON."""
