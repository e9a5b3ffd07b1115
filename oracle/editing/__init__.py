"""Small edits of a card, in its own file, and versions of it that race on the same dice."""
