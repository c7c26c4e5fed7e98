"""One function for each kind of puzzle. All puzzles of a kind ask for the same things."""
