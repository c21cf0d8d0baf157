"""What the readers refuse. Each limit stands well above what teams really bring."""

MB = 1_000_000

MAX_FILE_BYTES = 2_000 * MB
MAX_UNPACKED_BYTES = 5_000 * MB
MAX_PACKING_RATIO = 900  # Chat logs pack about 10 to 1; only a run of one byte nears 1,000.
MAX_ZIP_MEMBERS = 100_000
MAX_ARCHIVE_DEPTH = 3
MAX_WORKBOOK_BYTES = 500 * MB  # Unpacked. A sheet is read whole.
MAX_SHEET_CELLS = 30_000_000
MAX_RECORD_BYTES = 64 * MB  # One line, one item of an array, or one YAML or text file.
MAX_NESTING = 100
MAX_TURNS = 5_000
MAX_TURN_CHARACTERS = 1_000_000
MAX_WAITING_PARTS = 1_000_000  # Rows and spans whose conversation has more to come.
MAX_LEADING_FAILURES = 1_000
MAX_QUESTIONS = 50

TOO_LARGE = f"It is larger than {MAX_RECORD_BYTES // MB} MB."
TOO_DEEP = f"It is nested more than {MAX_NESTING} levels deep."
TOO_MANY_TURNS = f"It has more than {MAX_TURNS:,} turns."
