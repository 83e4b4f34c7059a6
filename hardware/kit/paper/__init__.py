"""What is printed on paper: the artwork, the card and the hand-wiring sheets."""
