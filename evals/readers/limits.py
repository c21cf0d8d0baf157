"""What the readers refuse. Each limit stands well above what teams really bring."""

MB = 1_000_000

MAX_FILE_BYTES = 2_000 * MB
MAX_UNPACKED_BYTES = 5_000 * MB
MAX_ZIP_MEMBERS = 100_000
MAX_RECORD_BYTES = 64 * MB  # One line, one item of an array, or one YAML or text file.
MAX_NESTING = 100
MAX_TURNS = 5_000
MAX_TURN_CHARACTERS = 1_000_000
