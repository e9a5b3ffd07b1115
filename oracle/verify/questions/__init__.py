"""Questions with no position, and comparisons of two sets of rules."""
