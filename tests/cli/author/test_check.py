import pytest

INVENTORY = '[inventory]\nauthority = "mirror"\n'
BAG, SLOT = INVENTORY + 'bags = ["/bag"]', INVENTORY + 'slots = ["/hand"]'
WEAPONS = INVENTORY + 'slots = ["/party/*/weapon"]'
GROW = '[save]\ngrow_only = ["/stats/xp/*"]'
GATE = '[encounters.boss]\nrequires = { "/floor" = 5 }'


@pytest.mark.parametrize(
    ("toml", "data", "verdict", "text"),
    [
        (GROW, {"stats": {"xp": [1, "1e999"]}}, "ok", '2 numbers: 1, "1e999"'),
        (GROW, {"stats": {"xp": [1, None]}}, "FAULT", "1 not a number: /stats/xp/1 is null"),
        (GROW, {"stats": {"XP": [1]}}, "FAULT", '/stats has no key "xp"; did you mean "XP"?'),
        (GROW, {"stats": {"xp": 4}}, "FAULT", "/stats/xp is a number, with nothing inside"),
        (GROW, {"stats": [1]}, "FAULT", "/stats is an array of 1 member"),
        (GROW, {"stats": {"xp": {}}}, "empty", "/stats/xp holds nothing"),
        ('[save]\nsummary = ["/log"]', {"log": "x" * 5000}, "warning", "a summary leaves out 1"),
        ('[save.parts]\nrun = ["/run"]', {"run": [1, 2]}, "ok", "1 value, 5 bytes"),
        ('[save.parts]\nrun = ["/run"]', {}, "FAULT", 'the top level has no key "run"'),
        ("", {}, "empty", "no grant applied yet"),
        ("", {"grantAck": {"through": 4, "also": [6]}}, "ok", "through 4, and 1 more"),
        ("", {"grantAck": 4}, "FAULT", "bad_ack"),
        ("[limits]\nsave_bytes = 7", {"a": 1}, "ok", "7 bytes, 100.0%"),
        ("[limits]\nsave_bytes = 6", {"a": 1}, "FAULT", "over the limit of 6"),
        (GATE, {"floor": 4}, "ok", "meets 0 of 1, not encounters.boss"),
        (GATE, {"floor": 5}, "ok", "meets 1 of 1"),
        (GATE, {"floors": 5}, "FAULT", 'did you mean "floors"? (for encounters.boss)'),
        (BAG, {"bag": {"a": {"uid": 1}, "b": None}}, "ok", "/bag 1 item"),
        (BAG, {"bag": []}, "empty", "no items"),
        (BAG, {"bag": None}, "empty", "no items"),
        (BAG, {"bags": []}, "FAULT", 'did you mean "bags"?'),
        (BAG, {"bag": 3}, "FAULT", "not an array or a map"),
        (BAG, {"bag": {"uid": 1}}, "FAULT", "list it under slots"),
        (BAG, {"bag": [{"id": 1}]}, "FAULT", 'did you mean "id"?'),
        (BAG, {"bag": [{"uid": 1}, {"id": 1}]}, "warning", '1 item, 1 without a "uid"'),
        (BAG, {"bag": [{"uid": 1}, {"uid": True}]}, "warning", '1 whose "uid" is no short string'),
        (BAG, {"bag": [{"uid": 7.0}, {"uid": "7"}]}, "warning", '1 uid repeated: "7" (/bag/0, /bag/1)'),
        (SLOT, {"hand": {}}, "empty", "no items"),
        (SLOT, {}, "empty", 'has no key "hand"'),
        (SLOT, {"Hand": {"uid": 1}}, "FAULT", 'did you mean "Hand"?'),
        (SLOT, {"hand": [{"uid": 1}]}, "FAULT", "list it under bags"),
        (INVENTORY + 'slots = ["/ring1", "/ring2"]', {"ring2": {"uid": 1}}, "empty", 'no key "ring1"'),
        (WEAPONS, {"party": []}, "empty", "/party holds nothing"),
        (WEAPONS, {"party": [{"name": "Al"}]}, "empty", '/party/* has no key "weapon"'),
        (WEAPONS, {"parti": []}, "FAULT", 'did you mean "parti"?'),
    ],
)
def test_each_verdict(run, folder, save, toml, data, verdict, text):
    ran = run("check", folder(toml), "--save", save(data))
    lines = [" ".join(line.split()) for line in ran.out.splitlines()]
    assert [line.split()[0] for line in lines if text in line] == [verdict], ran.out
    assert ran.status == (verdict == "FAULT")


def test_prestige_and_the_gates_of_the_economy(run, folder, save):
    game = folder(
        '[save.prestige]\n"/resets" = ["/zone"]\n'
        '[shop.key]\nprice = { gold = 1 }\ncurrency = { keys = 1 }\nrequires = { "/rank" = 2 }\n'
        '[rewards.hello]\ncurrency = { gold = 1 }\nrequires = { "/rank" = 1 }'
    )
    ran = run("check", game, "--save", save({"resets": 2, "zone": "far", "rank": 1}))
    assert ran.line("prestige counter", "/resets").startswith("ok")
    assert ran.line("prestige", '"far"').startswith("FAULT")
    assert ran.line("requires", "/rank").endswith("meets 1 of 2, not shop.key")


def test_every_save_is_checked_though_one_fails(run, folder, save):
    ran = run("check", folder(BAG), "--save", save(b"no"), "--save", save({}), "--save", save({"bag": []}))
    assert ran.status == 1
    assert "is not JSON" in ran.err
    assert "has 1 fault" in ran.out
    assert "fits the game" in ran.out


def test_a_folder_with_a_mistake_stops_before_the_saves(run, folder, save):
    ran = run("check", folder("[sve]"), "--save", save({}))
    assert (ran.status, ran.out) == (1, "")
