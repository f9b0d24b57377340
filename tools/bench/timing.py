"""The time that one request takes, with nothing else going on."""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from statistics import median

from tools.bench.rounds import spread

Work = Callable[[], Awaitable[object]]

_ROUND_SECONDS = 0.25
_MOST_A_ROUND = 200


async def table(title: str, sizes: Sequence[int], rows: Mapping[str, Sequence[Work]], rounds: int) -> str:
    """Each row has one piece of work for each size. Every round times them all in turn, after one to warm up."""
    times: dict[str, list[list[float]]] = {name: [[] for _ in sizes] for name in rows}
    for number in range(rounds + 1):
        for name, row in rows.items():
            for cell, work in zip(times[name], row, strict=True):
                milliseconds = await _median_ms(work)
                cell += [milliseconds] if number else []
    lines = [
        f"| {title} | {' | '.join(f'{size:,}' for size in sizes)} | Largest against smallest |",
        "|---" * (len(sizes) + 2) + "|",
    ]
    for name, cells in times.items():
        ratios = [large / small for large, small in zip(cells[-1], cells[0], strict=True)]
        lines.append(
            f"| {name} | {' | '.join(f'{median(cell):,.2f}' for cell in cells)} | {spread(ratios, 1)} |"
        )
    return "\n".join(lines)


async def _median_ms(work: Work) -> float:
    taken: list[float] = []
    while sum(taken) < _ROUND_SECONDS and len(taken) < _MOST_A_ROUND:
        started = time.perf_counter()
        await work()
        taken.append(time.perf_counter() - started)
    return median(taken) * 1000
