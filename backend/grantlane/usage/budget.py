"""A bound on what one writer may cost, so that a runaway slows nobody else."""

from collections.abc import Hashable

from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.game.model import Limits
from grantlane.web.limits import Buckets

# A write is charged once its cost is known, so it can overdraw. However large, it is paid off in this long,
_DEBT_SECONDS = 60
# as long as what was forgiven within a day is under this many minutes' worth. Otherwise it takes up to an hour.
_FORGIVEN_MINUTES = 100
_LONG_DEBT_SECONDS = 3600
_DAY_SECONDS = 86_400


class _Allowance:
    def __init__(self, unit: str, a_minute: int, burst_minutes: int, spent: str) -> None:
        self._unit, self._limit, self._spent = unit, a_minute, spent
        self._buckets = Buckets(a_minute / 60, a_minute * burst_minutes)
        self._forgiven = Buckets(a_minute * _FORGIVEN_MINUTES / _DAY_SECONDS, a_minute * _FORGIVEN_MINUTES)

    def check(self, call: Call, writer: Hashable, flag: str) -> None:
        if wait := self._buckets.wait(writer, call.now.timestamp()):
            detail = self._spent.format(limit=self._limit, unit=self._unit)
            call.flag(flag, detail)
            raise Refusal("rate_limited", detail, retry_after=wait, budget=self._unit, limit=self._limit)

    def charge(self, writer: Hashable, now: float, amount: float) -> None:
        if forgiven := self._buckets.spend(writer, now, amount, _DEBT_SECONDS):
            if self._forgiven.wait(writer, now):
                self._buckets.spend(writer, now, forgiven, _LONG_DEBT_SECONDS)
            else:
                self._forgiven.spend(writer, now, forgiven, _DAY_SECONDS)


class Budget:
    def __init__(self, limits: Limits) -> None:
        spent = "the write budget of {limit} {unit} a minute for this account is spent; reads still work"
        self._rows = _Allowance("rows", limits.write_rows_per_minute, 5, spent)
        self._bytes = _Allowance("bytes", limits.write_bytes_per_minute, 5, spent)
        spent = "this account's requests have taken more than {limit} ms of CPU a minute"
        self._cpu = _Allowance("cpu_ms", limits.cpu_ms_per_minute, 2, spent)

    def check_writes(self, call: Call, writer: Hashable) -> None:
        self._rows.check(call, writer, "write_budget")
        self._bytes.check(call, writer, "write_budget")

    def check_work(self, call: Call, writer: Hashable) -> None:
        self._cpu.check(call, writer, "cpu_budget")

    def charge_writes(self, call: Call, writer: Hashable, rows: int, size: int) -> None:
        now = call.now.timestamp()
        self._rows.charge(writer, now, rows)
        self._bytes.charge(writer, now, size)

    def charge_work(self, call: Call, writer: Hashable, seconds: float) -> None:
        self._cpu.charge(writer, call.now.timestamp(), 1000 * seconds)
