"""Messages go to standard error, and a JSON line for each request to standard output."""

import logging.config
from typing import Any

_STREAMS = {"grantlane": "stderr", "_granian": "stderr", "grantlane.requests": "stdout"}


def log_config() -> dict[str, Any]:
    """A new dict each time, since Granian writes its own level into the one that it is given."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "plain": {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": "%Y-%m-%dT%H:%M:%S%z"}
        },
        "handlers": {
            "stderr": {"class": "logging.StreamHandler", "formatter": "plain"},
            "stdout": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout"},
        },
        "loggers": {
            name: {"handlers": [stream], "level": "INFO", "propagate": False}
            for name, stream in _STREAMS.items()
        },
    }


def start_logging() -> None:
    logging.config.dictConfig(log_config())
