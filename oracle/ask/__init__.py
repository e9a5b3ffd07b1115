"""The `ask` command: from a typed question or a case to its answer."""
