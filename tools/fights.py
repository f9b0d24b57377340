"""Random fights, for tests and benchmarks."""

from random import Random

from grantlane.rules import Fight, Team, Unit


def team(dice: Random, size: int, strength: float = 1) -> Team:
    def unit() -> Unit:
        ranges = {"health": (60, 140), "attack": (12, 28), "defence": (0, 4), "speed": (8, 12)}
        return Unit("hero", {name: int(dice.randint(*ends) * strength) for name, ends in ranges.items()})

    choices: dict[str, list[object]] = {
        "ultimate": [1, 2, 3, "never"],
        "first": ["buffs", "debuffs"],
        "target": ["weakest", "strongest", "first"],
    }
    return Team([unit() for _ in range(size)], {name: dice.choice(each) for name, each in choices.items()})


def seed(dice: Random) -> str:
    return dice.randbytes(16).hex()


def fight(dice: Random, size: int, strength: float = 1) -> Fight:
    return Fight(team(dice, size, strength), team(dice, size, strength), seed(dice), 30)
