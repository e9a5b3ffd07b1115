"""The `check` command: claims about a card, their verdicts and the report."""
