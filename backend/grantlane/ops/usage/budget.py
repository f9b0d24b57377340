"""A bound on what one writer may cost, so that a runaway slows nobody else."""

from collections.abc import Hashable
from typing import NoReturn

from grantlane.base.errors import Refusal
from grantlane.config.model import Limits
from grantlane.platform.call import Call
from grantlane.platform.web.limits import Buckets

# A write is charged once its cost is known, so it can overdraw. However large, it is paid off in this long,
_DEBT_SECONDS = 60
# as long as what was forgiven within a day is under this many minutes' worth. Otherwise it takes up to an hour.
_FORGIVEN_MINUTES = 100
_LONG_DEBT_SECONDS = 3600
_DAY_SECONDS = 86_400


class _Allowance(Buckets):
    def __init__(self, unit: str, a_minute: int, burst_minutes: int, spent: str) -> None:
        self._unit, self._limit, self._spent = unit, a_minute, spent
        super().__init__(a_minute / 60, a_minute * burst_minutes)
        self._forgiven = Buckets(a_minute * _FORGIVEN_MINUTES / _DAY_SECONDS, a_minute * _FORGIVEN_MINUTES)

    def refuse(self, call: Call, wait: int, flag: str) -> NoReturn:
        detail = self._spent.format(limit=self._limit, unit=self._unit)
        call.flag(flag, detail)
        raise Refusal("rate_limited", detail, retry_after=wait, budget=self._unit, limit=self._limit)

    def overdraw(self, writer: Hashable, now: float, forgiven: float) -> None:
        if self._forgiven.wait(writer, now):
            self.spend(writer, now, forgiven, _LONG_DEBT_SECONDS)
        else:
            self._forgiven.spend(writer, now, forgiven, _DAY_SECONDS)


class Budget:
    def __init__(self, limits: Limits) -> None:
        spent = "the write budget of {limit} {unit} a minute for this account is spent; reads still work"
        self._rows = _Allowance("rows", limits.write_rows_per_minute, 5, spent)
        self._bytes = _Allowance("bytes", limits.write_bytes_per_minute, 5, spent)
        spent = "this account's requests have taken more than {limit} ms of CPU a minute"
        self._cpu = _Allowance("cpu_ms", limits.cpu_ms_per_minute, 2, spent)

    def check(self, call: Call, writer: Hashable, *, writes: bool) -> None:
        now = call.now.timestamp()
        if wait := self._cpu.wait(writer, now):
            self._cpu.refuse(call, wait, "cpu_budget")
        for each in (self._rows, self._bytes) if writes else ():
            if wait := each.wait(writer, now):
                each.refuse(call, wait, "write_budget")

    def charge(self, call: Call, writer: Hashable, rows: int, size: int, seconds: float) -> None:
        now = call.now.timestamp()
        for each, amount in ((self._rows, rows), (self._bytes, size), (self._cpu, 1000 * seconds)):
            if amount and (forgiven := each.spend(writer, now, amount, _DEBT_SECONDS)):
                each.overdraw(writer, now, forgiven)
