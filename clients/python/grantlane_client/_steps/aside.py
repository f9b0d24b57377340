"""A state that is given up goes into the server's history. Until it is there, the device keeps it."""

import json
import time

from grantlane_client._errors import GrantlaneError, is_verdict
from grantlane_client._json import encode
from grantlane_client._rules.ack import ack_in
from grantlane_client._rules.wrapper import wrapped
from grantlane_client._steps.link import Link

# While a game goes on in an unsavable state, the server gets that this often.
_RESCUE_SECONDS = 600


async def send_asides(link: Link) -> None:
    device, copy = link.device, link.device.copy
    _rescue(link)
    while copy.asides:
        aside = copy.asides[0]
        head = encode({"why": aside["why"], "base_ver": aside["ver"], "schema": aside["schema"]})
        try:
            await link.session.request("POST", "/api/save/aside", f'{head[:-1]},"data":{aside["text"]}}}')
        except GrantlaneError as error:
            if not is_verdict(error):
                raise
            if aside["why"] not in ("unsavable", "displaced"):
                ack = ack_in(aside["text"], device.ack_path)
                copy.refused = device.file_of("save", json.loads(aside["text"]), ack)
            link.game.report(error)
        copy.asides = [each for each in copy.asides if each is not aside]
        device.keep()


def _rescue(link: Link) -> None:
    copy, error, now = link.device.copy, link.mirror.error, time.monotonic()
    if error and error.code == "unsavable" and copy.refused and now - link.rescued_at >= _RESCUE_SECONDS:
        link.rescued_at = now
        if save := wrapped(json.loads(copy.refused).get("tagged")):
            copy.set_aside("unsavable", encode(save))
            link.device.keep()
