"""What a scenario can do with a device, whichever SDK its game uses.

Both drivers run the same tiny game: its state is `NEW_GAME`, a grant's `extra` is added to the state's
numbers, and it records what its hooks are shown. Calls and fields are named as in Python.
"""

from abc import ABC, abstractmethod
from pathlib import Path

from tests.support.client import ok
from tests.support.server import wait_for

GAME = Path(__file__).with_name("game.toml").read_text()
NEW_GAME = {"hero": "nobody", "maxFloor": 0, "xp": 0, "bag": [], "party": []}
SAVES = ("POST /api/save", "PATCH /api/save")
PATIENCE_SECONDS = 15
# So that a scenario sees only the saves that it asks for.
NO_AUTOSAVE = 3600


class Refused(Exception):
    """A GrantlaneError."""

    def __init__(self, code, status, problem):
        super().__init__(code, status, problem)
        self.code, self.status, self.problem = code, status, problem


class Device(ABC):
    def __init__(self, network):
        self.network = network

    @abstractmethod
    def start(self, state=NEW_GAME, *, schema=0, autosave_seconds=NO_AUTOSAVE):
        """Run the game, which has `state` of its own before it connects."""

    @abstractmethod
    def crash(self):
        """End the game with no last word, to the server or to its store."""

    @abstractmethod
    def wipe(self):
        """Lose the store of a game that is not running."""

    @abstractmethod
    def look(self):
        """The game's `state` and `status`, and the `rewards`, `statuses` and `conflicts` that it was shown."""

    @abstractmethod
    def replace(self, state):
        """The game builds a new state object."""

    @abstractmethod
    def play(self, **fields):
        """The game changes its state in place."""

    @abstractmethod
    def break_extra(self, broken):
        """Make the hook for `extra` raise, after it has changed its draft."""

    @abstractmethod
    def answer(self, choice):
        """Answer the conflict that the game is being asked about."""

    @abstractmethod
    def begin(self, name, *arguments, **options):
        """Call the lane, as in "account.link", and give a function that waits for the result or raises Refused."""

    def call(self, name, *arguments, **options):
        return self.begin(name, *arguments, **options)()

    @property
    def state(self):
        return self.look()["state"]

    @property
    def uids(self):
        return [item["uid"] for item in self.state["bag"]]

    def restart(self, *state, **options):
        self.crash()
        return self.start(*state, **options)

    def until(self, condition, what):
        return wait_for(lambda: condition(self.look()), what, PATIENCE_SECONDS)

    def shows(self, state):
        """Wait for this status, and give it."""
        return self.until(
            lambda seen: seen["status"]["state"] == state and seen["status"], f"the status {state}"
        )

    def settle(self):
        """Go online, and catch up without waiting out a backoff."""
        self.network.offline = False
        wait_for(lambda: self.call("drain")["state"] == "saved", "the status saved", PATIENCE_SECONDS)
        return self

    def conflict(self):
        self.shows("conflict")
        return self.until(lambda seen: seen["conflicts"], "a conflict")[-1]

    def choose(self, choice):
        self.conflict()
        self.answer(choice)
        self.until(lambda seen: seen["status"]["state"] != "conflict", "the conflict to end")
        return self.settle()

    def owner(self):
        """The account that the game plays, as a thin client that has not opened the realm."""
        api, account = self.network.api, self.call("account.me")["account_id"]
        logins = self.network.seen("POST /api/auth/device", "POST /api/me/link/device")
        for device_id in reversed([each.body["device_id"] for each in logins if each.answer]):
            if (player := api.player(device_id, opened=False)).account == account:
                return player
        raise AssertionError("no device id of this device leads to its account")

    def join(self, owner):
        """Start as a further device of that account."""
        self.start().call("account.log_in", ok(owner.ops("recovery-code", {})))
        return self.settle()
