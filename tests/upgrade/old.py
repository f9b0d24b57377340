"""What a release stored and what it said of it, for today's code to be held to."""

import json
import pickle
import subprocess
from types import SimpleNamespace

from tests.support.client import ok


class Old:
    def __init__(self, release, folder):
        self.release, self.tree, self.game = release, folder / "tree", folder / "game"
        self._data = folder / "data"
        record = pickle.loads((folder / "record").read_bytes())
        self.now, self.secret, self.ops_key = record["now"], record["secret"], record["ops_key"]
        self.realms = {name: Realm(name=name, **fields) for name, fields in record["realms"].items()}
        self.requests = record["requests"]
        self.toml = (self.game / "game.toml").read_text()

    def copy_data(self, to, part=""):
        """With its owners, which PostgreSQL checks. No test opens the original."""
        subprocess.run(["cp", "-Rp", self._data / part, to], check=True)
        return to


class Realm(SimpleNamespace):
    """The fields are those of `described` in a release's write_data.py."""

    def __repr__(self):
        return f"<the realm {self.name!r}>"

    @property
    def has_save(self):
        return self.text != b"null"

    @property
    def schema(self):
        return self.head["schema"]

    def client(self, api):
        """The tab that was open through the upgrade, with its token, epoch and `ver`. It reads no save."""
        player = api.player(self.device, self.realm, opened=False)
        assert player.account == self.account
        player.token, player.epoch, player.ver = self.token, self.epoch, self.ver
        return player

    def assert_save(self, player):
        assert player.text() == self.text
        assert_says(player.get("/api/save"), self.head)

    def assert_patched(self, text, expected):
        """A patch to an object may merge the keys that it repeats, and then the last value counts."""
        if self.name == "repeated key":
            assert json.loads(text) == json.loads(expected) and b'{"k":1,"j":2,"k":3}' in text
        else:
            assert text == expected

    def assert_history(self, player):
        """A later release may list more versions."""
        listed = [each for each in player.history() if each["id"] in self.copies]
        assert_says(listed, self.history)
        for number, text in self.copies.items():
            assert data_of(player.ops("version", id=number)) == text

    def assert_belongings(self, player):
        assert_says(player.pending(), self.pending)
        assert_says(player.inventory(), self.inventory)
        assert player.wallet() == self.wallet


def assert_says(answer, old):
    """An answer may have gained fields, at any depth."""

    def known(new, old):
        if isinstance(new, dict) and isinstance(old, dict):
            return {name: known(new[name], old[name]) for name in old if name in new}
        if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
            return list(map(known, new, old))
        return new

    assert known(answer, old) == old


def data_of(response):
    """The exact bytes of an answer's `data`."""
    ok(response)
    rest = response.text.partition(',"data":')[2]
    return rest[: json.JSONDecoder().raw_decode(rest)[1]].encode()


def with_member(text, member):
    """A save with one more member, which goes last."""
    return b"{%b}" % member if text in (b"{}", b"null") else b"%b,%b}" % (text[:-1], member)
