"""A game's feature.py, as one more feature of the server."""

from functools import cache

from grantlane.config.hooks import FEATURE_FILE, run_source
from grantlane.config.mistakes import Mistake
from grantlane.config.read_rules import failure
from grantlane.core import feature as core
from grantlane.extend.feature import Feature


def check(source: str, mistakes: list[Mistake]) -> None:
    try:
        if own_feature(source) is None:
            mistakes.append(
                Mistake(FEATURE_FILE, "", "must have the line `FEATURE = Feature()`, from grantlane.extend")
            )
    except (Exception, SystemExit) as error:
        mistakes.append(failure(error, FEATURE_FILE))


@cache
def own_feature(source: str) -> core.Feature | None:
    found = getattr(run_source(source, FEATURE_FILE), "FEATURE", None) if source else None
    return found._declared() if isinstance(found, Feature) else None
