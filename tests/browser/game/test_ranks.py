from tests.support.client import key, ok

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_win_reaches_the_board_beside_a_name_of_markup(visit, tower):
    rival = tower.player()
    ok(rival.save({"heroName": MARKUP}))
    ok(rival.ops("scores", {"request_id": key(), "board": "climbers", "score": 10**9}))
    game = visit()
    game.press("Fight")
    game.until(lambda: game.player.get("/api/boards/climbers/me")["me"], "a score")
    game.press("Ranks")
    game.see(game.page.locator(".ranks li[aria-current]", has_text="Wren"))
    assert game.page.locator(".ranks li").first.inner_text().split("\n")[1] == MARKUP


def test_a_banner_is_taken_and_its_loss_is_told_once(visit, tower):
    game, rival = visit(), tower.player()
    rival.gift(currency={"gold": 20})
    game.give(currency={"gold": 10})
    game.press("Wall")
    game.press("Take 10 gold")
    [held] = game.until(lambda: game.player.get("/api/tiles/mine")["held"], "the banner")
    game.see(game.gold(0))
    body = {"epoch": rival.epoch, "request_id": key(), "tiles": [held["tile"]], "max_price": 15}
    ok(rival.request("POST", "/api/tiles/take", body))
    game.reload()
    game.see(game.page.get_by_text(f"took your banner {held['tile']}"))
    game.stored(lambda save: save.get("lastLoss"))
