"""A small trace in which `xp` rises, with spellings that Python would change and jsonb would refuse."""

import json

from tools.bench.traces.file import Trace

_REST = json.dumps([f"room {n * n}" for n in range(200)], separators=(",", ":"))
SAVES = [f'{{"xp":{n},"odds":{n}e-7,"name":"é\\u0000{n}","rest":{_REST}}}'.encode() for n in range(1, 6)]
TRACE = Trace("climb", SAVES, [1, 2, 3, 5, 6])
# The same, with `xp` under a name that no rule guards.
FREE = Trace("free", [save.replace(b'"xp"', b'"hp"') for save in SAVES], TRACE.lines)
