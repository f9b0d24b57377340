"""One log, on standard error, for the main process and the workers."""

import logging.config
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
