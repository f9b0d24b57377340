from tests.support.client import key, ok

GAME = """
[save]
name = "/hero"
[pvp.duel]
lease_seconds = 600
ready_seconds = 600
silence_seconds = 600
band_per_second = 1
[pvp.other]
lease_seconds = 600
[boards.duels]
kind = "latest"
rating = "duel"
"""


def ask(player, door, **body):
    return player.request("POST", f"/api/pvp/{door}", body)


def join(player, queue="duel", **fields):
    player.ticket = ok(ask(player, "join", **{"queue": queue, "request_id": key()} | fields))
    return player.ticket["status"]


def poll(player, queue="duel"):
    player.ticket = ok(ask(player, "poll", queue=queue))
    return player.ticket["status"]


def answer(player, door, queue="duel"):
    player.ticket = ok(ask(player, door, queue=queue, ticket=player.ticket["ticket"]))
    return player.ticket["status"]


def checked(*players, queue="duel"):
    """Both are shown a ready check."""
    for player in players:
        join(player, queue)
    assert [poll(player, queue) for player in players] == ["ready_check"] * 2
    return players


def matched(*players):
    for player in checked(*players):
        answer(player, "accept")
    assert [poll(player) for player in players] == ["matched"] * 2
    return players


def play(player, door="match", **body):
    return ask(player, door, match=player.ticket["match"], **body)


def settled(player):
    outcome = ok(play(player))["settled"]
    return outcome and (outcome["ending"], outcome["result"], outcome["rating_change"])


def record(player):
    return player.get("/api/pvp")["queues"]["duel"]["record"]


def pass_time(api, seconds):
    """Deadlines are on the database's clock, which a test cannot move. So they all come that much nearer."""

    def nearer(column):
        """In UTC, since Citus refuses arithmetic that depends on the session's time zone."""
        return f"({column} AT TIME ZONE 'UTC' - interval '{seconds} seconds') AT TIME ZONE 'UTC'"

    api.sql(f"""DO $$ BEGIN
        UPDATE pvp_tickets SET queued_at = {nearer("queued_at")}, lease_until = {nearer("lease_until")},
            barred_until = {nearer("barred_until")};
        UPDATE pvp_matches SET made_at = {nearer("made_at")}, deadline = {nearer("deadline")},
            move_due = {nearer("move_due")},
            due = ARRAY(SELECT {nearer("each")} FROM unnest(due) each);
    END $$""")
