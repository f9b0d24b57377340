from tests.support.client import ok


def test_items_are_looked_up_by_one_uid_or_by_several(player):
    club, dagger, bow = (
        each["uid"] for each in player.gift("oak-club", "ember-dagger", "hunters-bow")["items"]
    )

    def listed(**query):
        return {each["uid"] for each in ok(player.ops("inv", **query))["pending"]}

    assert listed() == {club, dagger, bow}
    assert listed(uid=club) == {club}
    assert listed(uid=f"{club},{bow}") == set()
    assert listed(uids=f"{club},{bow},unknown") == {club, bow}
    assert listed(uid=dagger, uids=bow) == {dagger, bow}
