"""The forms that a game's functions take in Python, its threads, and its several lanes."""

import asyncio
from copy import deepcopy
from functools import partial

import jwt
import pytest

from grantlane.settings import Jwt
from grantlane_client import GrantlaneError
from tests.python_client.steps import OFFLINE, Game, owner_of, playing, run
from tests.sdk.driver import NEW_GAME
from tests.support.client import key

TOLD, UNTOLD = ["load", "grant"], [None, None]
SETS = {
    "one": (lambda take: lambda state: take(state), UNTOLD),
    "a bound default": (lambda take: lambda state, into=take: into(state), UNTOLD),
    "any number": (lambda take: lambda *given: take(*given), UNTOLD),
    "two": (lambda take: lambda state, cause: take(state, cause), TOLD),
    "an optional why": (lambda take: take, TOLD),
    "a keyword": (lambda take: lambda state, into=take, *, why: into(state, why), TOLD),
    "a partial": (lambda take: partial(lambda into, state, why: into(state, why), take), TOLD),
}


@pytest.mark.parametrize(("make", "expected"), SETS.values(), ids=SETS)
@run
async def test_set_is_told_why_only_if_it_asks(api, make, expected):
    def take(state, why=None):
        game.state = state
        whys.append(why)

    game, whys = Game(), []
    async with await game.connect(api, set=make(take)) as lane:
        await lane.battle("rat")
    assert (whys, game.errors, len(game.state["bag"])) == (expected, [], 1)


@pytest.mark.parametrize("form", ["async", "next frame", "in place"])
@run
async def test_a_set_that_takes_its_time_or_keeps_its_dict_gets_each_reward_once(api, form):
    async def slowly(state):
        await asyncio.sleep(0)
        game.take(state)

    game = Game(deepcopy(NEW_GAME))
    later = partial(asyncio.get_running_loop().call_soon, game.take)
    hook = {"async": slowly, "next frame": lambda state: later(state), "in place": game.state.update}[form]
    async with await game.connect(api, set=hook) as lane:
        owner = await owner_of(game, api)
        for xp in (5, 70):
            owner.gift(extra={"xp": xp})
        assert (await lane.drain()).state == "saved"
        assert (game.state["xp"], owner.data(), game.errors) == (75, game.state, [])


@run
async def test_an_async_set_that_raises_saves_nothing(api, tmp_path):
    async def broken(state):
        game.state["xp"] = state["xp"]
        raise KeyError("pets")

    async with playing(api, tmp_path / "game.db", NEW_GAME | {"hero": "Ash", "xp": 5}) as game:
        owner = await owner_of(game, api)
    game = Game(deepcopy(NEW_GAME))
    async with await game.connect(api, tmp_path / "game.db", set=broken) as lane:
        assert ((await lane.save()).code, game.codes()) == ("hook_failed", ["hook_failed"])
    assert owner.data()["hero"] == "Ash"


@run
async def test_unsent_progress_that_set_drops_without_a_word_is_in_history(api, tmp_path, monkeypatch):
    monkeypatch.setattr("grantlane_client._device.mirror._FRAME_SECONDS", 0)
    async with playing(api, tmp_path / "game.db", NEW_GAME | {"hero": "Ash"}, transport=OFFLINE):
        pass
    async with playing(api, tmp_path / "game.db", NEW_GAME | {"xp": 1}, set=lambda state: None) as game:
        history = (await owner_of(game, api)).history()
    assert [each["summary"]["/hero"] for each in history if each["why"] == "replaced"] == ["Ash"]


@run
async def test_another_thread_may_say_changed_and_nothing_else(api):
    def play():
        game.state["xp"] = 9
        game.lane.changed()
        for call in (partial(game.lane.battle, "rat"), partial(game.lane.consume, 1, "sell")):
            with pytest.raises(GrantlaneError, match="another thread"):
                call()

    statuses = asyncio.Queue()
    async with playing(api, poll=False, autosave_seconds=0.05, on_status=statuses.put_nowait) as game:
        owner = await owner_of(game, api)
        while not statuses.empty():
            statuses.get_nowait()
        await asyncio.to_thread(play)
        async with asyncio.timeout(15):
            assert [(await statuses.get()).state for _ in range(2)] == ["saving", "saved"]
        assert (owner.data()["xp"], owner.wallet()) == (9, {})


@pytest.mark.parametrize("builds_anew", [False, True])
@run
async def test_a_second_account_in_one_process_does_not_adopt_the_firsts_state(api, tmp_path, builds_anew):
    game = Game(NEW_GAME | {"hero": "Ash"})
    for name, hero in (("one.db", "Ash"), ("two.db", "nobody")):
        options = {"get": lambda: dict(game.state)} if builds_anew else {}
        async with await game.connect(api, tmp_path / name, **options):
            assert (await owner_of(game, api)).data()["hero"] == hero


@run
async def test_bots_that_start_alike_each_keep_their_own_state(api):
    bots = [Game(deepcopy(NEW_GAME) | {"hero": "Bot"}) for _ in range(3)]
    lanes = [await bot.connect(api, get=lambda bot=bot: dict(bot.state)) for bot in bots]
    for xp, bot in enumerate(bots):
        bot.state["xp"] = xp
    for xp, (bot, lane) in enumerate(zip(bots, lanes, strict=True)):
        owner = await owner_of(bot, api)
        await lane.close()
        assert (owner.data(), bot.errors) == (NEW_GAME | {"hero": "Bot", "xp": xp}, [])


@run
async def test_a_lane_whose_state_another_loads_over_keeps_its_progress_and_closes(api, tmp_path):
    game = Game()
    first = await game.connect(api, tmp_path / "one.db")
    owner = await owner_of(game, api)
    game.state["hero"] = "Ash"
    async with await game.connect(api, tmp_path / "two.db", adopt=False) as second:
        game.state["hero"] = "Birch"
        await second.save()
        await first.close()
    assert (owner.data()["hero"], first.status.code, game.codes()) == ("Ash", "closed", ["closed"])


@pytest.mark.parametrize(("own", "asks"), [(3, False), (30, True)])
@run
async def test_a_game_that_has_only_begun_to_tick_gets_a_far_larger_cloud_save_unasked(serve, own, asks):
    secret, asked = "s" * 32, []
    api, token = serve("", jwt=Jwt(secret, "HS256")), jwt.encode({"sub": key(), "exp": 2**32}, secret)
    options = {"login": lambda: {"jwt": token}, "on_conflict": lambda each: asked.append(each) or "theirs"}
    async with playing(api, state=NEW_GAME | {f"upgrade{n}": 1 for n in range(200)}, **options):
        pass
    async with playing(api, state=NEW_GAME | {f"tick{n}": 1 for n in range(own)}, **options) as game:
        await game.lane.save()
        assert (bool(asked), "upgrade0" in game.state) == (asks, True)
