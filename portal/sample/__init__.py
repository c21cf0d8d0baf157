"""A project to try Turnmark on. Its conversations and examples are model-written."""
