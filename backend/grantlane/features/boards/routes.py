from grantlane.base.errors import Refusal
from grantlane.core import facade
from grantlane.core.save.conflicts import showing_current
from grantlane.core.save.fence import holding
from grantlane.features.boards import ladder, reading, rules, submit
from grantlane.features.boards.reading import Boards, InPeriod, Page, Paged, Standing
from grantlane.features.boards.submit import Score, Scored
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Keyed

_KIND = "score"


class Window(InPeriod):
    limit: reading.Size = 11


class Submission(Keyed):
    score: Score


@door("GET", "/api/boards")
async def list_boards(call: Call) -> Boards:
    """The game's boards, and when the present period of each ends."""
    return reading.boards(call)


@door("GET", "/api/boards/{name}", refusals=("not_found",))
async def read_board(call: Call, name: str, query: Paged) -> Page:
    """A page of the board, best first."""
    return await reading.page(call, name, query)


@door("GET", "/api/boards/{name}/me", refusals=("not_found",))
async def read_rank(call: Call, name: str, query: InPeriod) -> Standing:
    """The player's entry and rank, and how many entries there are."""
    return await reading.standing(call, ladder.chosen(call, name, query.period), 1)


@door("GET", "/api/boards/{name}/around", refusals=("not_found",))
async def read_around(call: Call, name: str, query: Window) -> Standing:
    """The same, with the entries on either side: `limit` in all, if the board has as many."""
    return await reading.standing(call, ladder.chosen(call, name, query.period), query.limit)


@door("POST", "/api/boards/{name}", refusals=("not_found", "forbidden", "stale_epoch", "key_reused"))
async def submit_score(call: Call, name: str, body: Submission) -> Scored:
    """Score on a board that takes clients' word. It counts in the period in which it arrives."""
    on = ladder.current(call, name)
    amount = submit.amount_in(body.score, on)
    async with showing_current(call), facade.locked(call) as tx:
        if first := await submit.replay(tx, _KIND, body.request_id, on, amount):
            return first
        if not on.board.client:
            raise Refusal("forbidden", f"the board {name} takes no scores from clients")
        if not rules.admits(on.board, amount):
            detail = f"that score is out of range for {name}"
            raise Refusal("bad_request", detail, least=on.board.least, most=on.board.most)
        await holding(tx, body.epoch)
        return await submit.count(tx, _KIND, body.request_id, on, amount)


DOORS = [list_boards, read_board, read_rank, read_around, submit_score]
