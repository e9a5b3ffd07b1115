"""A whole game at one table: teams, races, turns and the score. It knows no terminal."""
