"""Reads a file of scenarios, and refuses any word that the vocabulary lacks."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec
import yaml

from tests.sdk.driver import QUIRKS
from tests.sdk.scenarios.subjects import ROUTES, SUBJECTS
from tests.sdk.scenarios.values import filled

FOLDER = Path(__file__).parents[3] / "clients/scenarios"
_SAVED_GAME = ["start", {"play": {"hero": "Ash", "maxFloor": 1}}, "settle", "follow", "forget"]


def _fields(name, required=None, **optional):
    fields = [*(required or {}).items(), *((field, kind, None) for field, kind in optional.items())]
    return msgspec.defstruct(name, fields, forbid_unknown_fields=True)


_Route = Literal[*ROUTES]
_Quirks = _fields("Quirks", **{part: Literal["plain", *ways] for part, ways in QUIRKS.items()})
_OPTIONS = {
    "realm": str,
    "schema": int,
    "autosave_seconds": float,
    "poll": bool,
    "adopt": bool,
    "tagged": bool,
}
_Build = _fields("Build", state=dict | str, quirks=_Quirks, **_OPTIONS)
_Patterns = dict[Literal[*SUBJECTS], Any]
_Door = Literal["pin", "rollback", "reset", "revoke", "ban", "unban"]
_Scenario = _fields(
    "Scenario",
    {"rule": str, "steps": list},
    given=Literal["nothing"],
    server=Literal["mirror", "bare"],
    game=dict,
    cases=dict[str, dict],
)

# What each step takes. With None among the types, it can be written as a bare word.
VERBS = {
    **dict.fromkeys(["crash", "wipe", "log_in", "settle", "forget", "offline", "online"]),
    **dict.fromkeys(["snapshot", "rewind", "in_step"]),
    **dict.fromkeys(["start", "restart", "join"], _Build | None),
    "device": str,
    "connect": _fields("Options", **_OPTIONS) | None,
    "play": dict,
    "replace": dict | str,
    "quirks": _Quirks,
    "call": str | list,
    "begin": str | list,
    "finish": str,
    "answer": Literal["mine", "theirs"],
    "fault": _fields(
        "Fault", {"route": _Route, "fate": Literal["dropped", "lost", "busy"]}, then_offline=bool
    ),
    "block": list[_Route],
    "follow": str | None,
    "gift": _fields("Gift", items=list[str], extra=dict, currency=dict, gid=str),
    "support": _Door | tuple[_Door, dict],
    "later": _fields("Time", seconds=int, hours=int),
    "expect": _Patterns,
    "until": _Patterns,
    "note": dict[str, str],
}
_OTHER_FIELDS = {
    **dict.fromkeys(["call", "finish"], ("as", "gives", "fails")),
    **dict.fromkeys(["begin", "gift", "support"], ("as",)),
    "start": ("fails",),
}


@dataclass
class Step:
    place: str
    verb: str
    values: list  # none, or one
    fields: dict

    def __str__(self):
        return (
            f"{self.place}: {self.verb} {[*self.values, self.fields] if self.fields else self.values!r:.300}"
        )


@dataclass
class Scenario:
    name: str
    is_first_case: bool
    server: str | None
    build: dict
    steps: list[Step]


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node, deep=False):
        """Else the second of two equal keys would silence the first."""
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise ValueError(f"line {node.start_mark.line + 1}: a key is repeated")
        return mapping


def scenarios_in(text, file):
    """One for each case of each rule."""
    return [each for written in yaml.load(text, _Loader) for each in _cases(written, file)]


def _cases(written, file):
    rule = _typed(written, _Scenario, f"{file}, {written.get('rule')!r}")
    for number, (case, names) in enumerate((rule.cases or {"": {}}).items()):
        name = f"{rule.rule} ({case})" if case else rule.rule
        place = f"{file}, {name!r}"
        build = filled(rule.game or {}, names, is_final=False)
        _typed(build, _Build, place)
        before = [] if rule.given else [_step(each, f"{place}, before step 1") for each in _SAVED_GAME]
        steps = _steps(filled(rule.steps, names, is_final=False), f"{place}, step ")
        yield Scenario(name, number == 0, rule.server, build, [*before, *steps])


def _steps(written, place):
    for number, each in enumerate(written, 1):
        if isinstance(each, list):
            yield from _steps(each, f"{place}{number}.")
        else:
            yield _step(each, f"{place}{number}")


def _step(written, place):
    (verb, value), *others = written.items() if isinstance(written, dict) else [(written, None)]
    if verb not in VERBS:
        raise ValueError(f"{place}: there is no step {verb!r}")
    for field, _ in others:
        if field not in _OTHER_FIELDS.get(verb, ()):
            raise ValueError(f"{place}: {verb} has no field {field!r}")
    _typed(value, VERBS[verb], f"{place}: {verb}")
    return Step(place, verb, [] if value is None else [value], dict(others))


def _typed(value, kind, place):
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise ValueError(f"{place}: {error}") from None
