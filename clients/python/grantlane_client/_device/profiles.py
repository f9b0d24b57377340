"""The accounts that a device has played, each with a device id and copies of its own."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from grantlane_client._device.spare import Spare
from grantlane_client._device.store import Store
from grantlane_client._json import encode
from grantlane_client._rules.keys import new_key


@dataclass
class Profile:
    account: str | None = None
    device_id: str = field(default_factory=new_key)
    # What its copies are stored under. A device id may have to be replaced.
    name: str = field(default_factory=new_key)
    # The one that the device had before it logged in, and returns to.
    is_home: bool = False
    # Those that it has had a copy of.
    realms: list[str] = field(default_factory=list)


class Profiles:
    def __init__(self, store: Store) -> None:
        self._store, self._spare = store, Spare(store.path)
        text, is_ahead = self._spare.read()
        stored, spare = _parsed(store.get("profiles")), _parsed(text)
        # Whoever deletes a sound store wants a new device.
        if not is_ahead and (stored or store.is_new):
            spare = []
        if stored and {each.name for each in stored}.isdisjoint(each.name for each in spare):
            # They were made while the store could not be read, so its own login is the older and goes on.
            spare = [*(replace(each, is_home=False) for each in spare), *stored]
        # The one in use is last.
        self._all = spare or [Profile()]

    @property
    def current(self) -> Profile:
        return self._all[-1]

    def of(self, account: str) -> Profile:
        return next((each for each in self._all if each.account == account), None) or Profile(account)

    @property
    def home(self) -> Profile | None:
        return next((each for each in self._all if each.is_home), None)

    def use(self, profile: Profile) -> None:
        profile.is_home = False
        self._all = [*(each for each in self._all if each is not profile), profile]

    def forget(self, profile: Profile) -> None:
        self._all.remove(profile)
        self._store.drop(f"{profile.name}/")

    def have_had(self, realm: str) -> bool:
        return any(realm in each.realms for each in self._all)

    def put(self) -> None:
        self._store.put("profiles", encode([asdict(each) for each in self._all]))

    def keep_spare(self, *, is_ahead: bool) -> None:
        self._spare.write(self._store.get("profiles"), is_ahead=is_ahead)


def _parsed(text: str | None) -> list[Profile]:
    with suppress(ValueError, TypeError):
        return [Profile(**each) for each in json.loads(text or "[]")]
    return []
