"""A bound on what one writer may cost, so that a runaway slows nobody else."""

from collections.abc import Hashable

from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.game.model import Limits
from grantlane.web.limits import Buckets

# A writer that has been quiet may spend this many minutes' worth at once.
_BURST_MINUTES = 5
# A write is charged once its cost is known, so it can overdraw. However large, it is paid off in this long.
_DEBT_SECONDS = 60


class Budget:
    def __init__(self, limits: Limits) -> None:
        self._limits = {"rows": limits.write_rows_per_minute, "bytes": limits.write_bytes_per_minute}
        self._buckets = {
            unit: Buckets(most / 60, most * _BURST_MINUTES) for unit, most in self._limits.items()
        }

    def check(self, call: Call, writer: Hashable) -> None:
        for unit, buckets in self._buckets.items():
            if wait := buckets.wait(writer, call.now.timestamp()):
                limit = self._limits[unit]
                detail = (
                    f"the write budget of {limit} {unit} a minute for this account is spent; reads still work"
                )
                call.flag("write_budget", detail)
                raise Refusal("rate_limited", detail, retry_after=wait, budget=unit, limit=limit)

    def charge(self, call: Call, writer: Hashable, rows: int, size: int) -> None:
        now = call.now.timestamp()
        self._buckets["rows"].spend(writer, now, rows, _DEBT_SECONDS)
        self._buckets["bytes"].spend(writer, now, size, _DEBT_SECONDS)
