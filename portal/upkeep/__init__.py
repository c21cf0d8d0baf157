"""For operators: health, status, the doctor, and backups."""
