"""Applying pending grants, each in the same change to the state as its ack."""

from copy import deepcopy
from typing import Any, cast

from grantlane_client import _items
from grantlane_client._device import Device
from grantlane_client._errors import GrantlaneError, failure, is_verdict
from grantlane_client._json import text_of
from grantlane_client._link import Link
from grantlane_client._outbox import claim_path
from grantlane_client._profiles import new_key
from grantlane_client._types import State
from grantlane_client._wire import Grant, Item


async def claim_time_away(link: Link) -> None:
    """Their grants are pending like any other, so a lost answer needs no second try."""
    assert link.device.shape
    if names := link.device.shape["offline_rewards"]:
        rewards = (await link.session.get("/api/rewards"))["rewards"]
        link.hold.grants_wait = True
        for name in names:
            try:
                if rewards.get(name, {}).get("ready"):
                    await link.session.post(
                        claim_path(name), {"epoch": link.hold.epoch, "request_id": new_key()}
                    )
            except GrantlaneError as error:
                if not is_verdict(error):
                    raise
                link.device.report(error)
    link.hold.time_away_waits = False


async def drain(link: Link) -> GrantlaneError | None:
    """Gives the reason if a grant could not be applied. That one stays pending, and later ones go on."""
    device, stuck = link.device, None
    after, more = _ack_of(device)[0], True
    while more:
        page = await link.session.get("/api/grants/pending", after=after)
        grants, more = page["grants"], page["more"]
        if grants and grants[-1]["seq"] != after + len(grants):
            # A gap may be a grant that another device's save has acked, and our ack must not pass over that.
            await link.check_hold()
        for grant in grants:
            after = grant["seq"]
            try:
                _apply(device, grant, in_order=stuck is None)
            except GrantlaneError as error:
                stuck = stuck or error
    link.hold.grants_wait = False
    return stuck


def _ack_of(device: Device) -> tuple[int, list[int]]:
    ack = device.ack() or {}
    return int(ack.get("through", 0)), [int(seq) for seq in ack.get("also") or ()]


def _apply(device: Device, grant: Grant, *, in_order: bool) -> None:
    state, seq = device.draft(), grant["seq"]
    through, also = _ack_of(device)
    if seq <= through or seq in also:
        return
    before = device.copy.state
    try:
        _change(device, state, deepcopy(grant))
    except Exception as error:
        raise failure("hook_failed", f"the grant {grant['gid']} could not be applied", error) from error
    device.capture()
    if device.copy.state != before:
        device.replace(before)
        device.keep()
        raise GrantlaneError(
            "hook_failed", "a hook changed the game's own state, and not the draft it was given"
        )
    through = seq if in_order else through
    also = sorted(each for each in [*also, seq] if each > through)
    ack = {"through": through} | ({"also": also} if also else {})
    device.replace(text_of(device.with_ack(state, ack), "hook_failed"))
    device.keep()
    device.notify(device.hooks.on_reward, grant)


def _change(device: Device, state: State, grant: Grant) -> None:
    rules, copy = device.inventory, device.copy
    _items.remove(state, rules, set(grant["removes"]))
    # An item that the player has already sold or used is not to come back.
    passed_over = {claim["uid"] for claim in copy.claims} | {each.uid for each in _items.held(state, rules)}
    for item in grant["items"]:
        if str(item["uid"]) in passed_over:
            continue
        _add(device, state, item)
        if "state" in item:
            # A restored creature brings its weapon along.
            passed_over |= {each.uid for each in _items.held(state, rules)}
    if grant["extra"]:
        if device.hooks.apply_extra is None:
            raise LookupError("it has an `extra`, and there is no `apply_extra`")
        device.hooks.apply_extra(state, grant["extra"], grant)


def _add(device: Device, state: State, offered: Item) -> None:
    rules = device.inventory
    item: dict[str, Any] = offered.get("state") or {k: v for k, v in offered.items() if k != "place"}
    if rules:
        item.setdefault(rules["uid"], offered["uid"])
        if "place" in offered and _items.put_back(state, rules, item, offered["place"]):
            return
    if device.hooks.add_item:
        device.hooks.add_item(state, cast(Item, item))
    else:
        _items.add(state, rules, item)
