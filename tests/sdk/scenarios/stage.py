"""Carries out a scenario's steps. clients/scenarios/README.md says what each one means."""

import time
from contextlib import suppress

from tests.sdk.driver import NEW_GAME, NO_AUTOSAVE, PATIENCE_SECONDS, Refused
from tests.sdk.scenarios.subjects import ROUTES, SUBJECTS
from tests.sdk.scenarios.values import filled, mismatch, within
from tests.sdk.steps import aside, in_step, support
from tests.support.client import ok
from tests.support.server import wait_for
from tests.support.snapshots import snapshot


class Stage:
    """Each step is the method of its name. It takes the step's value, and the other fields by keyword."""

    def __init__(self, api, new_device, build):
        self._api, self._new_device, self._build = api, new_device, build
        self._devices, self._names, self._player, self._put_back = {}, {}, None, None
        self.forgot_at = 0
        self.device("a")

    def run(self, scenario):
        for step in scenario.steps:
            try:
                fields = filled(step.fields, self._names)
                name = fields.pop("as", None)
                result = getattr(self, step.verb)(*filled(step.values, self._names), **fields)
            except Exception as error:
                raise AssertionError(f"{step}\n{type(error).__name__}: {error}") from error
            if name:
                self._names[name] = result

    @property
    def player(self):
        if not self._player:
            self.follow()
        return self._player

    # Devices

    def device(self, name):
        if name not in self._devices:
            self._devices[name] = self._new_device(self._api)
        self.game = self._devices[name]

    def start(self, build=None, **outcome):
        self.finish(lambda: self.game.start(**self._options(build)), **outcome)

    def restart(self, build=None):
        self.game.restart(**self._options(build))

    def join(self, build=None):
        self.start(build)
        self.log_in()

    def log_in(self):
        self.game.call("account.log_in", ok(self.player.ops("recovery-code", {})))

    def connect(self, options=None):
        self.game.connect(**{"autosave_seconds": NO_AUTOSAVE} | (options or {}))

    def crash(self):
        self.game.crash()

    def wipe(self):
        self.game.wipe()

    def play(self, fields):
        self.game.play(**fields)

    def replace(self, state):
        self.game.replace(state)

    def quirks(self, quirks):
        self.game.change_quirks(**quirks)

    def call(self, call, **outcome):
        return self.finish(self.begin(call), **outcome)

    def begin(self, call):
        name, *arguments = call if isinstance(call, list) else [call]
        return self.game.begin(name, *arguments)

    def finish(self, result, **outcome):
        try:
            value = result()
        except Refused as refused:
            if "fails" not in outcome:
                raise
            return _check(outcome["fails"], refused.code)
        assert "fails" not in outcome, f"it gave {value!r}"
        if "gives" in outcome:
            _check(outcome["gives"], value)
        return value

    def answer(self, choice):
        self.game.conflict()
        self.game.answer(choice)
        self.game.until(lambda seen: seen["status"]["state"] != "conflict", "the conflict to end")

    def settle(self):
        self.game.settle()

    def forget(self):
        self.game.forget()
        self.forgot_at = time.monotonic()

    # The network

    def offline(self):
        self.game.network.offline = True

    def online(self):
        self.game.network.offline = False

    def fault(self, fault):
        routes, then_offline = ROUTES[fault["route"]], fault.get("then_offline", False)
        self.game.network.fail(routes, fault["fate"], then_offline=then_offline)

    def block(self, names):
        routes = [route for name in names for route in ROUTES[name]]
        self.game.network.fate_of = lambda route: "dropped" if route in routes else "delivered"

    # Support and the host

    def follow(self, realm="main"):
        self._player = self.game.owner()
        self._player.realm = realm

    def gift(self, gift):
        fields = dict(gift)
        return self.player.gift(*fields.pop("items", []), **fields)

    def support(self, call):
        door, fields = call if isinstance(call, list) else (call, {})
        if door in ("ban", "unban"):
            return ok(self._api.ops(door, fields, account=self.player.account))
        return support(self.player, door, **fields)

    def snapshot(self):
        self._put_back = aside(snapshot, self._api, self.player.account)

    def rewind(self):
        aside(self._put_back)

    def later(self, amounts):
        self._api.clock.advance(**amounts)

    # Expectations

    def expect(self, patterns):
        _check(patterns, self._seen(patterns))

    def until(self, patterns):
        with suppress(AssertionError):
            return wait_for(lambda: not mismatch(patterns, self._seen(patterns)), "it", PATIENCE_SECONDS)
        return self.expect(patterns)

    def in_step(self):
        self.online()
        in_step(self.game, self.player)

    def note(self, paths):
        for name, path in paths.items():
            subject, *steps = path.split(".")
            self._names[name] = within(SUBJECTS[subject](self), steps)

    def _seen(self, subjects):
        return {name: SUBJECTS[name](self) for name in subjects}

    def _options(self, build):
        build = build or {}
        quirks = self._build.get("quirks", {}) | build.get("quirks", {})
        options = self._build | build
        return options | {"quirks": quirks, "state": NEW_GAME | options.get("state", {})}


def _check(pattern, value):
    if found := mismatch(pattern, value):
        raise AssertionError(found)
