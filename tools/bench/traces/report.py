"""Costs as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean

from tools.bench.traces.site import Cost
from tools.bench.traces.ways import Edits, Jsonb, TenfoldEdits

# By trace, and then by way.
Costs = Mapping[str, Mapping[str, Cost]]


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (heading, *rows)]
    return "\n".join(["", lines[0], "|---" * len(heading) + "|", *lines[1:]])


def times(pairs: Iterable[tuple[float, float]], digits: int = 1) -> str:
    """The geometric mean of the ratios. A run can be too short for the system's CPU counters to move."""
    ratios = [over / under if under else 0 for over, under in pairs]
    return f"{geometric_mean(ratios):,.{digits}f}x" if all(ratio > 0 for ratio in ratios) else "too short"


def cpu(cost: Cost) -> str:
    server, database = (each * 1000 / cost.requests for each in (cost.server_seconds, cost.database_seconds))
    return f"{cost.cpu_ms:.2f} ({server:.2f} + {database:.2f})"


def saves_tables(costs: Costs) -> str:
    """Each trace and way; the means over the traces; and tenfold data against plain edits."""
    heading = ("CPU ms (server + database)", "WAL bytes", "Request bytes", "Trips")
    gains = ("Less CPU", "Less WAL", "Less sent")
    rows = [
        (
            trace,
            way,
            cpu(cost),
            f"{cost.wal:,.0f}",
            f"{_sent(cost):,.0f}",
            f"{cost.trips / cost.requests:.2f}",
            *(_gains([ways], way) if _is_compared(way) else [""] * len(gains)),
        )
        for trace, ways in costs.items()
        for way, cost in ways.items()
    ]
    compared = [way for way in dict.fromkeys(row[1] for row in rows) if _is_compared(way)]
    means = [(way, *_gains(list(costs.values()), way)) for way in compared]
    tables = [
        table(("Trace", "Way", *heading, *gains), rows),
        table(("Geometric mean, against `jsonb`", *gains), means),
    ]
    if padded := {trace: ways for trace, ways in costs.items() if TenfoldEdits.title in ways}:
        growth = [(trace, *_growth([ways])) for trace, ways in padded.items()]
        growth.append(("Geometric mean", *_growth(list(padded.values()))))
        tables.append(table(("Untouched data tenfold, against plain edits", "CPU", "WAL"), growth))
    return "\n".join(tables)


def _is_compared(way: str) -> bool:
    return way not in (Jsonb.title, TenfoldEdits.title)


def _sent(cost: Cost) -> float:
    return cost.body_bytes / cost.requests


def _gains(traces: Sequence[Mapping[str, Cost]], way: str) -> list[str]:
    pairs = [(ways[Jsonb.title], ways[way]) for ways in traces]
    return [
        times((theirs.cpu_ms, ours.cpu_ms) for theirs, ours in pairs),
        times((theirs.wal, ours.wal) for theirs, ours in pairs),
        times((_sent(theirs), _sent(ours)) for theirs, ours in pairs),
    ]


def _growth(traces: Sequence[Mapping[str, Cost]]) -> list[str]:
    pairs = [(ways[TenfoldEdits.title], ways[Edits.title]) for ways in traces]
    return [
        times(((padded.cpu_ms, plain.cpu_ms) for padded, plain in pairs), 2),
        times(((padded.wal, plain.wal) for padded, plain in pairs), 2),
    ]
