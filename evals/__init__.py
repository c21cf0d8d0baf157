"""Reading, sanitizing and scoring conversations, in plain Python."""
