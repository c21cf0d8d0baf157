from portal.environment import SetupError


class LocalJudgeError(SetupError):
    """A model cannot be installed or served. The message says what to do."""
