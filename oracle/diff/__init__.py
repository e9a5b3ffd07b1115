"""The `diff` command: whether two sets of rules play alike."""
