"""Replaces personal data with placeholders. Import `engine` only where the model should load."""
