class EmbeddedError(Exception):
    """The database cannot run. The message is one line, for the operator."""


class FolderInUseError(EmbeddedError):
    """Another Grantlane process runs this data folder's database."""


def cause_in(output: str) -> str:
    """The line of a program's output most likely to say why it failed."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if any(mark in line for mark in ("FATAL:", "PANIC:", "error:"))]
    if errors:
        return errors[0]
    return lines[-1] if lines else "it printed nothing"
