MARKUP = '<img src=x onerror="throw 1">'
SMALL_PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
SIDEWAYS = """[document.documentElement, ...document.querySelectorAll("#tabs, #tabs button, #panel")]
  .some((element) => element.scrollWidth > element.clientWidth)"""


def rename(game, name):
    game.press("Party")
    game.page.get_by_label("Your hero's name").fill(name)
    game.press("Rename")
    game.stored(lambda save: save["heroName"] == name)


def test_claim_buy_hatch_and_breed(visit, tower):
    game = visit()
    game.give("stair-toad")
    game.press("Shop")
    game.press("Claim", within="Daily gift")
    game.press("20 gold", within="Nest Egg")
    game.press("5 gold", within="Potion")
    game.press("Eggs")
    game.press("Hatch")
    save = game.stored(lambda save: len(save["party"]) == 3)
    assert (save["bag"], save["run"]["potions"], game.player.wallet()["gold"]) == ([], 2, 0)

    for creature in save["party"][1:]:
        game.press("Pick", within=creature["name"])
    game.press("Breed")
    game.see(game.card("A new egg"))
    assert game.button("Collect").is_disabled()
    tower.clock.advance(seconds=60)
    game.press("Eggs")
    game.press("Collect")
    (egg,) = game.stored(lambda save: save["bag"])["bag"]
    assert set(egg["origin"]["parents"]) == {creature["uid"] for creature in save["party"][1:]}


def test_dismantling_takes_only_spares_and_selling_pays(visit):
    game = visit()
    game.give(
        "iron-sword", "oak-club", "rusty-sword", "hunters-bow", "chain-shirt", "padded-vest", "warm-egg"
    )
    game.press("Equip best")
    game.press("Sell 5 gold", within="Oak Club")
    game.see(game.gold(5))
    game.press("Dismantle all 21 gold")
    game.see(game.gold(5 + 3 + 15 + 3))
    save = game.player.data()
    assert [item["id"] for item in save["bag"]] == ["chain-shirt", "warm-egg"]
    assert save["party"][0]["weapon"]["id"] == "iron-sword"


def test_time_away_is_paid_on_return(visit, tower):
    game = visit()
    rename(game, "Sleeper")
    tower.clock.advance(minutes=30)
    game.reload()
    game.see(game.page.get_by_text("While you were away: 30 gold, 60 xp"))
    game.stored(lambda save: save["playerXp"] == 60)
    game.see(game.gold(30))


def test_a_hero_named_with_markup_is_text_on_a_second_device_too(visit):
    first = visit()
    rename(first, MARKUP)
    first.press("Login")
    first.press("Make a recovery code")
    first.see(code := first.page.locator(".code"))

    second = visit()
    second.press("Login")
    second.page.get_by_label("Recovery code", exact=True).fill(code.inner_text())
    second.press("Log in with the code")
    second.see(second.page.get_by_text(f"Now playing as {MARKUP}"))
    for game in (first, second):
        assert game.hero == MARKUP
        assert game.page.locator("img").count() == 0

    # The hero that the second device left is kept until its player says otherwise.
    second.press("Forget")
    second.press("Forget the hero")
    second.press("Log out")
    second.press("Forget the hero")
    second.until(lambda: second.hero != MARKUP, "another hero")
    second.see(second.page.locator(".id", has_text="-"))
    assert second.text(second.player.account).count() == 0


def test_no_screen_scrolls_sideways_on_a_small_phone(visit):
    game = visit(**SMALL_PHONE)
    creatures = ["spire-drake", "gargoyle", "snow-owl"]
    game.give("salamander-hide", "steel-halberd", "humming-egg", *creatures, currency={"gold": 10**7})
    rename(game, "W" * 32)
    for name in game.page.locator("#tabs button").all_inner_texts():
        game.press(name)
        game.see(game.page.locator("#panel > *"))
        assert not game.page.evaluate(SIDEWAYS), name
