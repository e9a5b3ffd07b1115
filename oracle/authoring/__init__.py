"""Works on a designer's own files: lists cards, starts new ones, and moves texts to and from a spreadsheet."""
