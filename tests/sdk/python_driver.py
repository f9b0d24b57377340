"""The game on the Python client. Its event loop has a thread of its own, as a page has a process."""

import asyncio
import inspect
import shutil
import threading
from copy import deepcopy
from dataclasses import asdict, is_dataclass
from operator import attrgetter

import httpx

from grantlane_client import GrantlaneError, connect
from tests.sdk.driver import NEW_GAME, NO_AUTOSAVE, PATIENCE_SECONDS, Device, Refused


class _Cable(httpx.AsyncHTTPTransport):
    is_cut = False

    async def handle_async_request(self, request):
        if self.is_cut:
            raise httpx.ConnectError("the game has crashed")
        return await super().handle_async_request(request)


class _Game:
    def __init__(self, state):
        self.state, self.cable = deepcopy(state), _Cable(verify=False)
        self.rewards, self.statuses, self.conflicts = [], [], []
        self.is_broken, self.choice, self.lane = False, None, None

    async def connect(self, url, **options):
        self.lane = await connect(
            url,
            get=lambda: self.state,
            set=lambda state: setattr(self, "state", state),
            fresh=lambda: deepcopy(NEW_GAME),
            apply_extra=self.apply_extra,
            on_reward=self.rewards.append,
            on_status=lambda status: self.statuses.append(asdict(status)),
            on_conflict=self.ask,
            on_error=lambda error: None,
            transport=self.cable,
            **options,
        )

    def apply_extra(self, state, extra, grant):
        for name, amount in extra.items():
            state[name] = state.get(name, 0) + amount
        if self.is_broken:
            raise RuntimeError("the hook is broken")

    def ask(self, conflict):
        self.conflicts.append(asdict(conflict))
        self.choice = asyncio.get_running_loop().create_future()
        return self.choice

    def look(self):
        shown = {name: getattr(self, name) for name in ("state", "rewards", "statuses", "conflicts")}
        return deepcopy(shown) | {"status": asdict(self.lane.status)}


class PythonDevice(Device):
    def __init__(self, network, folder):
        super().__init__(network)
        self._folder, self._game = folder / "store", None
        self._folder.mkdir()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def start(self, state=NEW_GAME, *, schema=0, autosave_seconds=NO_AUTOSAVE):
        game, options = _Game(state), {"schema": schema, "autosave_seconds": autosave_seconds}
        self._do(lambda: game.connect(self.network.url, store=self._folder / "game.db", **options))
        self._game = game
        return self

    def crash(self):
        async def die():
            # The files as they are at this moment are all that the next start gets.
            left = shutil.copytree(self._folder, self._folder.with_name("left"))
            self._game.cable.is_cut = True
            await self._game.lane.close()
            shutil.rmtree(self._folder)
            left.rename(self._folder)

        self._do(die)
        self._game = None

    def wipe(self):
        shutil.rmtree(self._folder)
        self._folder.mkdir()

    def look(self):
        return self._do(self._game.look)

    def replace(self, state):
        self._do(lambda: setattr(self._game, "state", deepcopy(state)))

    def play(self, **fields):
        self._do(lambda: self._game.state.update(deepcopy(fields)))

    def break_extra(self, broken):
        self._game.is_broken = broken

    def answer(self, choice):
        self._do(lambda: self._game.choice.set_result(choice))

    def begin(self, name, *arguments, **options):
        running = self._submit(lambda: attrgetter(name)(self._game.lane)(*arguments, **options))
        self._do(lambda: None)  # the loop takes turns, so by now the call has been made

        def result():
            try:
                value = running.result(PATIENCE_SECONDS)
            except GrantlaneError as error:
                raise Refused(error.code, error.status, error.problem) from error
            return asdict(value) if is_dataclass(value) else value

        return result

    def close(self):
        if self._game:
            self.crash()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _submit(self, work):
        async def run():
            value = work()
            return await value if inspect.isawaitable(value) else value

        return asyncio.run_coroutine_threadsafe(run(), self._loop)

    def _do(self, work):
        return self._submit(work).result(PATIENCE_SECONDS)
