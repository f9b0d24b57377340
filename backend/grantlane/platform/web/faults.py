"""A body or a query that breaks its schema, as a refusal that a form can put in its own words."""

import re

from grantlane.base.errors import Refusal
from grantlane.config.model import NAME_PATTERN

# msgspec says what is wrong only in its message. The first match names the rule, and its group is the bound.
_RULES = {
    "name": rf"Expected `str` matching regex {re.escape(repr(NAME_PATTERN))}",
    "pattern": r"Expected `str` matching regex",
    "max_length": r"Expected `\w+` of length <= (\d+)",
    "min_length": r"Expected `\w+` of length >= (\d+)",
    "max": r"Expected `int` <= (-?\d+)",
    "min": r"Expected `int` >= (-?\d+)",
    "integer": r"Expected `int(?: \| null)?`, got",
    "uuid": r"Invalid UUID",
    "time": r"Invalid RFC3339",
}
_FIELD = re.compile(r" - at (?:`key` in )?`\$\.(\w+)[^`]*`$")


def invalid(error: Exception, where: str = "") -> Refusal:
    """Its `field` is the outermost one at fault."""
    message = str(error)
    refusal = Refusal("bad_request", where + message)
    if field := _FIELD.search(message):
        refusal.fields["field"] = field[1]
    for rule, pattern in _RULES.items():
        if broken := re.match(pattern, message):
            refusal.fields["rule"] = rule
            if broken.groups():
                refusal.fields["bound"] = int(broken[1])
            break
    return refusal
