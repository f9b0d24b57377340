"""An exported save, as people and their editors keep it."""

import json

import pytest

from grantlane_client import GrantlaneError
from tests.python_client.steps import OFFLINE, owner_of, playing, run
from tests.sdk.driver import NEW_GAME

HERO = "Zoë 🐉"


@run
async def test_a_file_is_read_in_each_form_that_an_editor_leaves(api):
    async with playing(api, state=NEW_GAME | {"hero": HERO}) as game:
        owner, text = await owner_of(game, api), game.lane.export_save()
        edited = json.dumps(json.loads(text), indent=2, ensure_ascii=False).replace("\n", "\r\n") + " \t\r\n"
        encodings = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        forms = [
            text,
            text.encode("cp1252"),
            f"\ufeff{edited}",
            f"\n{text}\n",
            *map(edited.encode, encodings),
        ]
        for form in forms:
            game.state["hero"] = "Other"
            assert (await game.lane.import_save(form)).state == "saved"
            assert game.state["hero"] == owner.data()["hero"] == HERO


@run
async def test_a_file_that_is_no_save_changes_nothing(api, tmp_path):
    async with playing(api, state=NEW_GAME | {"hero": HERO}) as game:
        text = game.lane.export_save()
        damaged = [
            json.dumps(json.loads(text) | each)
            for each in ({"ack": [1]}, {"grants": [{"seq": 1}]}, {"schema": "1"}, {"save": 5})
        ]
        latin = '{"hero": "Zoë"}'.encode("cp1252")
        for bad in (
            "",
            text[:-9],
            "null",
            '{"xp": NaN}',
            '{"xp": 1e999}',
            "[" * 99_999,
            latin,
            tmp_path,
            *damaged,
        ):
            with pytest.raises(GrantlaneError, match="bad_request"):
                await game.lane.import_save(bad)
        assert (game.state["hero"], (await game.lane.save()).state) == (HERO, "saved")


@run
async def test_a_win_that_waits_is_not_spent_by_importing_an_earlier_save(api, tmp_path):
    async with playing(api, tmp_path / "game.db") as game:
        owner, earlier = await owner_of(game, api), game.lane.export_save()
    async with playing(api, tmp_path / "game.db", transport=OFFLINE) as game:
        game.state["maxFloor"] = 3
        game.lane.battle("boss")
        await game.lane.import_save(earlier)
    async with playing(api, tmp_path / "game.db") as game:
        assert (game.lane.status.state, owner.wallet()) == ("saved", {})
        game.state["maxFloor"] = 3
        await game.lane.save()
        assert (len(game.state["bag"]), owner.wallet()) == (1, {"gold": 10})


@run
async def test_a_file_from_another_device_does_not_take_the_realm_from_it(api, tmp_path):
    async with playing(api) as game:
        owner = await owner_of(game, api)
        code = {"recovery_code": await game.lane.account.recovery_code()}
        async with playing(api) as other:
            await other.lane.account.log_in(code)
            owner.gift(extra={"xp": 5})
            await other.lane.drain()
            assert (await game.lane.import_save(other.lane.export_save())).state == "elsewhere"
            assert (await other.lane.drain()).state == "saved"
