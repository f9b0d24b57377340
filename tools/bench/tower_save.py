"""A made-up save of the example game: 145 KB, 78% of it bag, of which a battle changes 8.7 KB."""

from random import Random
from typing import Any

import msgspec

Json = dict[str, Any]
encode = msgspec.json.encode

BAG_ITEMS = 439
PARTY, SOULS = 4, 16
_STATS = ("attack", "defence", "speed", "crit", "dodge", "leech", "focus", "luck")


def items_needed(cold: int) -> int:
    return BAG_ITEMS * cold + 2 * PARTY + SOULS


class TowerSave:
    """`cold` multiplies everything that a battle leaves alone. `minted` are items from the server."""

    def __init__(self, dice: Random, minted: list[Json], ack: int, cold: int) -> None:
        self.dice = dice
        items = iter(minted)
        self.hot: Json = {
            "heroName": f"Hero {dice.randrange(10**6)}",
            "maxFloor": 7,
            "playerXp": 120_000,
            "classXp": {"knight": 50_000, "mage": 30_000, "rogue": 40_000},
            "run": {
                "floor": 7,
                "turn": 0,
                "hp": 900,
                "seed": 0,
                "rooms": [self._room(number) for number in range(24)],
                "log": [self._line() for _ in range(12)],
            },
            "party": [
                self._creature(next(items)) | {"weapon": self._item(next(items))} for _ in range(PARTY)
            ],
            "souls": [self._creature(next(items)) for _ in range(SOULS)],
            "grantAck": {"through": ack},
        }
        self._bag = encode([self._item(next(items)) for _ in range(BAG_ITEMS * cold)])
        self._rest = encode(
            {
                "codex": {
                    f"foe-{n}": {
                        "seen": dice.randrange(9999),
                        "beaten": dice.randrange(999),
                        "best": round(dice.uniform(1, 99), 2),
                    }
                    for n in range(280 * cold)
                },
                "quests": [
                    {
                        "id": f"quest-{n}",
                        "step": dice.randrange(9),
                        "done": dice.random() < 0.6,
                        "at": dice.randrange(10**9, 2 * 10**9),
                    }
                    for n in range(150 * cold)
                ],
            }
        )

    def text(self) -> bytes:
        return b'%b,"bag":%b,%b' % (encode(self.hot)[:-1], self._bag, self._rest[1:])

    def shares(self) -> tuple[int, int, int]:
        """The bytes of the whole save, of its bag, and of the values that a battle changes."""
        changing = sum(len(encode(self.hot[key])) for key in ("run", "playerXp", "party", "souls"))
        return len(self.text()), len(self._bag), changing

    def battle(self) -> list[Json]:
        """Fight, and return the patch: an operation for each value that changed."""
        dice, run = self.dice, self.hot["run"]
        changes: list[tuple[tuple[str | int, ...], object]] = [
            (("playerXp",), self.hot["playerXp"] + dice.randrange(10, 99)),
            (("run", "turn"), run["turn"] + 1),
            (("run", "hp"), dice.randrange(900)),
            (("run", "seed"), dice.getrandbits(48)),
            (("run", "rooms", dice.randrange(24), "loot"), dice.randrange(999)),
            (("run", "log", run["turn"] % 12), self._line()),
        ]
        fighters = [("party", n) for n in range(PARTY)] + [("souls", n) for n in dice.sample(range(SOULS), 4)]
        changes += [((key, n, "xp"), self.hot[key][n]["xp"] + dice.randrange(1, 50)) for key, n in fighters]
        for path, value in changes:
            place: Any = self.hot
            for token in path[:-1]:
                place = place[token]
            place[path[-1]] = value
        return [
            {"op": "replace", "path": "/" + "/".join(map(str, path)), "value": value}
            for path, value in changes
        ]

    def coarse_battle(self) -> list[Json]:
        """The same, from a client that replaces each top-level value that changed."""
        self.battle()
        return [
            {"op": "replace", "path": f"/{key}", "value": self.hot[key]}
            for key in ("playerXp", "run", "party", "souls")
        ]

    def take(self, grant: Json) -> list[Json]:
        """Put a drop in the bag, and ack it."""
        item = self._item(grant["items"][0])
        self._bag = b"%b,%b]" % (self._bag[:-1], encode(item))
        self.hot["grantAck"]["through"] = grant["seq"]
        return [
            {"op": "add", "path": "/bag/-", "value": item},
            {"op": "replace", "path": "/grantAck/through", "value": grant["seq"]},
        ]

    def _item(self, minted: Json) -> Json:
        dice = self.dice
        return {key: minted[key] for key in ("uid", "id", "name", "lane", "tier", "grade")} | {
            "level": dice.randrange(1, 40),
            "affixes": [
                {"stat": stat, "roll": round(dice.uniform(1, 99), 3)} for stat in dice.sample(_STATS, 3)
            ],
            "found": dice.randrange(10**12, 2 * 10**12),
            "locked": dice.random() < 0.2,
        }

    def _creature(self, minted: Json) -> Json:
        dice = self.dice
        return {key: minted[key] for key in ("uid", "id", "name", "tier")} | {
            "level": dice.randrange(1, 60),
            "xp": dice.randrange(10**5, 9 * 10**5),
            "stats": {stat: dice.randrange(10, 999) for stat in _STATS},
            "skills": [f"skill-{dice.randrange(200)}" for _ in range(4)],
            "bond": round(dice.random(), 4),
        }

    def _room(self, number: int) -> Json:
        dice = self.dice
        return {
            "room": number,
            "kind": dice.choice(("fight", "chest", "shrine")),
            "foe": f"foe-{dice.randrange(270)}",
            "loot": dice.randrange(999),
            "seen": dice.random() < 0.5,
        }

    def _line(self) -> str:
        dice = self.dice
        foe, skill = dice.randrange(270), dice.randrange(200)
        return f"foe-{foe} takes {dice.randrange(999)} from skill-{skill}, {dice.randrange(999)} left"
