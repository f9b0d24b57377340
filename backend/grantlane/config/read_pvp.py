"""[rating], [pvp] and [arena]."""

from grantlane.config import bounds
from grantlane.config.model import ARENA, Arena, Fighters, Queue, RatingRules, Threshold
from grantlane.config.node import Node
from grantlane.config.read_economy import GIVES, Stores, read_something

_DAY = 24 * 3600
_RATING = 100_000


def read_rating(node: Node) -> RatingRules:
    node.allow("tau", "period_days", "floor", "keep")
    return RatingRules(
        tau=node["tau"].number(RatingRules.tau, 0.1, 1.2),
        period_days=node["period_days"].number(RatingRules.period_days, 0.01, 3650),
        floor=node["floor"].number(RatingRules.floor, 0, _RATING),
        keep=node["keep"].number(RatingRules.keep, 0, 1),
    )


def read_queues(node: Node) -> dict[str, Queue]:
    if node[ARENA].given:
        node[ARENA].refuse("this name is the arena's own ladder; call the queue something else")
    return {name: _read_queue(member) for name, member in node.named(bounds.QUEUES)}


def _read_queue(node: Node) -> Queue:
    waits = "lease_seconds", "ready_seconds", "silence_seconds", "turn_seconds"
    ranges = dict.fromkeys(waits, (1, _DAY)) | {
        "band": (0, _RATING),
        "band_per_second": (0, _RATING),
        "penalty_seconds": (0, 3600),
        "match_seconds": (1, 7 * _DAY),
    }
    node.allow(*ranges)
    return Queue(**{key: node[key].number(getattr(Queue, key), *ends) for key, ends in ranges.items()})


def read_arena(node: Node, fighters: Fighters | None, stores: Stores) -> Arena | None:
    node.allow("tickets", "ticket_seconds", "fight_seconds", "opponents", "band", "tail", "rewards")
    if node.given and fighters is None:
        node.refuse("needs [fighters], which says how a save becomes a team")
    arena = Arena(
        tickets=node["tickets"].integer(Arena.tickets, 1, 1000),
        ticket_seconds=node["ticket_seconds"].integer(Arena.ticket_seconds, 1, bounds.SECONDS),
        fight_seconds=node["fight_seconds"].integer(Arena.fight_seconds, 1, _DAY),
        opponents=node["opponents"].integer(Arena.opponents, 1, 10),
        band=node["band"].integer(Arena.band, 0, _RATING),
        tail=node["tail"].integer(Arena.tail, 0, _RATING),
        rewards=_read_thresholds(node["rewards"], stores),
    )
    return arena if node.given else None


def _read_thresholds(node: Node, stores: Stores) -> tuple[Threshold, ...]:
    found: dict[int, Threshold] = {}
    for entry in node.elements(bounds.PRIZES, "a list of rewards, each headed [[arena.rewards]]"):
        before = len(node.mistakes)
        entry.allow("rating", *GIVES)
        gives = read_something(entry, stores, before)
        entry.require(rating="the least rating that gets this")
        if (rating := entry["rating"].integer(-1, 0, _RATING)) in found and rating >= 0:
            entry["rating"].refuse(f"another reward is also from {rating:,}")
        found[rating] = Threshold(rating, gives)
    return tuple(found[rating] for rating in sorted(found, reverse=True))
