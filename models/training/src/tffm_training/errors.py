"""The error that the command line shows without a traceback."""


class TrainingError(Exception):
    """Something the user can put right: a missing file, a bad setting, a failed check."""
