"""`check --repair`: searches small edits of a card for those that remove its findings."""
