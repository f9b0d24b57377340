"""Whose fault an error in a job is, and how to say so without quoting a secret."""

import errno
import os

from grantlane.base.errors import Refusal, printable
from grantlane.platform.web.service import bug

# These are about a whole disk, never about one account's files.
_DISK_AWAY = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.ESTALE, errno.ENOTCONN)


class Outage(Exception):
    """No account is to blame."""


class Blocked(Outage):
    """A job has made sure that no account can succeed, so its pass waits for as long as that lasts."""


def cause_of(error: Exception, where: str) -> str | None:
    """None if it is no failure. Raises Outage."""
    if isinstance(error, Outage):
        raise error
    if isinstance(error, Refusal):
        if error.code == "unavailable":
            raise Outage(error.detail.removesuffix("; send the same request again")) from None
        # The facade's word for an account that has been deleted since its page was read.
        return None if error.code == "unauthorized" else f"{error.code}: {error.detail}"
    if isinstance(error, OSError) and error.errno:
        if error.errno in _DISK_AWAY or isinstance(error, ConnectionError):
            raise Outage(os.strerror(error.errno)) from None
        return os.strerror(error.errno)
    # This package's own errors are worded for an operator. A library's can quote a statement's arguments.
    if type(error).__module__.startswith("grantlane."):
        return printable(str(error)) or type(error).__name__
    bug(where, error)
    return f"{type(error).__name__}; the log says where"
