"""Background work: PostgreSQL owns it, RQ delivers it."""
