"""What holds of whole races: by induction over every legal position, and by searching for a race that shows it."""
