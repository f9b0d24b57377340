"""A game that shipped with a release's SDK, against today's server."""

import pytest

from tests.support.browser import chromium, missing


@pytest.mark.parametrize("sdk", ["python", "js"])
@pytest.mark.long
def test_a_released_sdk_saves_patches_meets_a_conflict_and_receives_grants(old, new_database, upgrade, sdk):
    if sdk == "js" and not chromium():
        missing("The released JavaScript bundle needs Chromium: `apt install chromium-headless-shell`")
    api = upgrade(new_database(), (old.tree / "tests/sdk/game.toml").read_text())
    old.release.run(old.tree, "play_clients.py", sdk, api.url, api.ops_key)
    assert len(api.sql("SELECT FROM accounts")) > len({realm.account for realm in old.realms.values()})
