"""Finds the values to remove. Each module reads one sort of evidence, and `detector` joins them."""
