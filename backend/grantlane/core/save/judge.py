"""Ask the game's own `judge_save` about a client's save."""

import json
from contextlib import suppress

from grantlane.base.errors import Refusal
from grantlane.base.offload import offload
from grantlane.core.grants.hooked import guarded
from grantlane.core.save.step import Step
from grantlane.platform.call import Call
from grantlane.rules import Verdict


async def judge(call: Call, step: Step) -> None:
    """Raises `save_rejected`. If the hook itself fails, that is flagged and the save goes through."""
    hook, old = call.game.hooks.judge_save, step.stored.document
    if hook is None:
        return

    def ask() -> Verdict | None:
        texts = old.text() if old else b"null", step.document.text()
        with suppress(Refusal), guarded(call, "judge_save"):
            verdict = hook(*map(json.loads, texts))
            return None if verdict is None else Verdict(str(verdict.note), bool(verdict.refuse))
        return None

    verdict = await offload(step.stored.size + step.document.size, ask)
    if verdict and verdict.refuse:
        raise Refusal("save_rejected", verdict.note or "the game's rules refuse this save")
    if verdict:
        call.flag("save_doubted", verdict.note)
