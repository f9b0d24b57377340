"""The accounts that a device has played, each with a device id and copies of its own."""

import json
import secrets
from dataclasses import asdict, dataclass, field

from grantlane_client._json import encode
from grantlane_client._store import Store


def new_key() -> str:
    return secrets.token_urlsafe(18)


@dataclass
class Profile:
    account: str | None = None
    device_id: str = field(default_factory=new_key)
    # What its copies are stored under. A device id may have to be replaced.
    name: str = field(default_factory=new_key)
    # The one that the device had before it logged in, and returns to.
    is_home: bool = False


class Profiles:
    def __init__(self, store: Store) -> None:
        self._store = store
        # The one in use is last.
        self._all = [Profile(**each) for each in json.loads(store.get("profiles") or "[{}]")]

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

    def put(self) -> None:
        self._store.put("profiles", encode([asdict(each) for each in self._all]))
