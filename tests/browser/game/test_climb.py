import tomllib

from tests.support.app import TOWER


def test_the_first_fight_drops_a_weapon_that_outlives_a_reload(visit):
    game = visit(reduced_motion="no-preference")
    game.press("Fight")
    game.press("Equip")
    save = game.stored(lambda save: save["party"][0]["weapon"])
    weapon = save["party"][0]["weapon"]
    assert (weapon["origin"]["encounter"], save["bag"], save["run"]["room"]) == ("floor-1", [], 1)

    game.reload()
    game.press("Party")
    game.see(game.card(game.hero).get_by_text(weapon["name"]))
    game.see(game.gold(10))
    assert game.player.pending() == []


def test_a_drop_that_is_lost_with_its_save_comes_back_once(visit):
    game = visit()
    story = game.page.locator("#lose-save")
    in_bag = game.page.locator("#panel .card")
    game.press("Lose my next save")

    game.see(story.get_by_text("is not reaching the server"))
    assert in_bag.count() == 1
    (grant,) = game.player.pending()

    game.until(lambda: in_bag.count() == 0, "the drop to vanish")
    assert "is gone" in story.inner_text()
    assert game.player.data()["bag"] == []

    game.see(story.get_by_text("is back, exactly once"))
    assert in_bag.count() == 1
    save = game.stored(lambda save: save["bag"])
    assert [item["uid"] for item in save["bag"]] == [grant["items"][0]["uid"]]
    assert (game.player.pending(), game.player.wallet()) == ([], {"gold": 10})


def test_autoplay_climbs_at_the_pace_of_game_toml(visit):
    game = visit()
    game.give("spire-drake")
    answers = []
    game.page.on("response", lambda answer: "/api/battle" in answer.url and answers.append(answer))
    game.press("Autoplay")
    game.until(lambda: len(answers) >= 4, "a win on the second floor")
    encounters = [answer.request.post_data_json["encounter"] for answer in answers[:4]]
    assert encounters == ["floor-1"] * 3 + ["floor-2"]
    assert all(answer.json()["credited"] for answer in answers[:4])

    floors = game.page.evaluate("import('./rules/floors.js').then((module) => module.FLOORS)")
    paces = {f"floor-{number}": floor["seconds"] for number, floor in enumerate(floors, 1)}
    assert paces == {
        name: each["seconds"] for name, each in tomllib.loads(TOWER)["encounters"].items() if "floor" in name
    }
