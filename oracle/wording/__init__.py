"""Steps, boards and mistakes as text."""
