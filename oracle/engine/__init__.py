"""Runs the IR. The interpreter here is the meaning of the language."""
