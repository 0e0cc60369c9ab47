class BackupError(Exception):
    """A backup or restore that could not be made. Its text names the cause, in the active language."""
