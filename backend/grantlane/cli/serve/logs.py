"""Messages go to standard error, and a JSON line for each request to standard output."""

import logging.config
import os
from contextlib import suppress
from typing import Any


def log_config() -> dict[str, Any]:
    """A new dict each time, since Granian writes its own level into the one that it is given."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "plain": {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": "%Y-%m-%dT%H:%M:%S%z"}
        },
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
        "loggers": {
            name: {"handlers": ["stderr"], "level": "INFO", "propagate": False}
            for name in ("grantlane", "_granian")
        },
    }


def start_logging() -> None:
    logging.config.dictConfig(log_config())


def log_request(line: bytes) -> None:
    """One write, so that workers' lines never mix. A full disk or a closed pipe must not fail the request."""
    with suppress(OSError):
        os.write(1, line)
