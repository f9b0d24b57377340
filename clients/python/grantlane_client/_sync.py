"""Rounds of talk with the server, one at a time, and the status that they leave."""

import asyncio
import inspect
import time
from collections.abc import Awaitable
from contextlib import suppress

from grantlane_client import _conflicts, _saving
from grantlane_client._errors import GrantlaneError, failure
from grantlane_client._link import Hold, Link
from grantlane_client._outbox import Outbox
from grantlane_client._round import talk
from grantlane_client._status import is_halting, status_of
from grantlane_client._types import Choice, Status

# A running client looks at the clock every second, so a longer gap means that it slept.
_SLEEP_SECONDS = 30


class Sync:
    def __init__(self, link: Link) -> None:
        self.link, self.outbox = link, Outbox(link)
        self.turn = asyncio.Lock()
        self.status = Status("saving")
        self.is_closed = False
        # Why the last round stopped short.
        self.trouble: GrantlaneError | None = None
        self._question: asyncio.Task[None] | None = None
        self._awake_at = time.time()
        self._shown: Status | None = None

    async def round(self, *, poll: bool = False, discard: bool = False, follow_choice: bool = True) -> Status:
        """The caller has the `turn`."""
        if self.is_closed:
            raise GrantlaneError("closed", "the lane is closed")
        before = self.trouble
        try:
            if is_halting(before):
                with suppress(GrantlaneError):
                    self.link.device.capture()
            else:
                self.notice_sleep()
                self.link.device.capture()
                self.show()
                await talk(self.link, self.outbox, poll=poll, discard=discard)
                self.trouble = None
        except GrantlaneError as error:
            self.trouble = error
        except Exception as error:
            self.trouble = failure("internal", "the client failed", error)
        if self.trouble:
            self.outbox.backlog.prompt.clear()
        if self.trouble and self.trouble is not before and self.trouble.code in _saving.CONFLICTS:
            self._ask(self.trouble)
            if self.trouble is None and follow_choice:
                return await self.round(follow_choice=False)
        if is_halting(self.trouble):
            self.outbox.callers.deliver()
        return self.show()

    async def revert(self) -> Status:
        hold, trouble = self.link.hold, self.trouble
        self.link.hold, self.trouble = Hold(), None
        status = await self.round(discard=True)
        if self.link.hold.epoch is not None:
            self.withdraw_question()
        elif is_halting(trouble):
            # Else a later round would take the realm over, unasked.
            self.link.hold, self.trouble = hold, trouble
            return self.show()
        return status

    def show(self) -> Status:
        device, last = self.link.device, self._shown
        causes = [each for each in (self.trouble, device.storage_failure, self.link.hold.stuck) if each]
        self.status, cause = status_of(self.link, causes)
        if self.status != last:
            self._shown = self.status
            device.notify(device.hooks.on_status, self.status)
            # With no badge to show it, a game that listens to nothing must still hear that saving has stopped.
            is_news = last is None or last.code != self.status.code
            if cause and is_news and self.status.state != "offline" and cause is not device.storage_failure:
                device.report(cause)
        return self.status

    def notice_sleep(self) -> None:
        """By the wall clock, since the monotonic one stands still while a machine sleeps."""
        if time.time() - self._awake_at > _SLEEP_SECONDS:
            self.link.hold.time_away_waits = True
        self._awake_at = time.time()

    def start_over(self) -> None:
        """Forget the hold, so that the next round opens the realm."""
        self.withdraw_question()
        self.link.hold, self.trouble = Hold(), None

    def withdraw_question(self) -> None:
        if self._question:
            self._question.cancel()

    def _ask(self, refusal: GrantlaneError) -> None:
        device = self.link.device
        self.show()
        try:
            if device.hooks.on_conflict:
                answer = device.hooks.on_conflict(_conflicts.describe(device, refusal))
                if inspect.isawaitable(answer):
                    self._question = asyncio.create_task(self._await_choice(refusal, answer))
                else:
                    self._choose(refusal, answer)
        except Exception as error:
            device.report(failure("hook_failed", "`on_conflict` failed", error))

    async def _await_choice(self, refusal: GrantlaneError, answer: Awaitable[Choice]) -> None:
        try:
            choice = await answer
            async with self.turn:
                self._question = None
                self._choose(refusal, choice)
                await self.round()
        except Exception as error:
            self.link.device.report(failure("hook_failed", "`on_conflict` failed", error))

    def _choose(self, refusal: GrantlaneError, choice: Choice) -> None:
        _conflicts.choose(self.link.device, refusal, choice)
        self.trouble = self.link.hold.refused = None
        self.link.hold.grants_wait, self.link.hold.in_step = True, choice == "theirs"
