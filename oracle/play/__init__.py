"""The `play` command: a whole game at one table. It knows no terminal."""
