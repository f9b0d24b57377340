"""The page of error codes."""

from grantlane.assembly import BUILT_IN
from grantlane.extend.player import REFUSED
from grantlane.platform.web.openapi import errors_of

_INTRODUCTION = """\
# Errors

A request that fails gets an RFC 9457 answer, of the type `application/problem+json`. A program should branch on `code`.
`detail` is for people, and its wording may change.

```json
{"type": "about:blank", "title": "Not Found", "status": 404, "code": "not_found", "detail": "there is no such tile"}
```

After a 4xx answer, the request has changed no save, item or balance. After a 5xx answer or none, it may have, so send
it again unchanged: [its key](protocol.md#keys-and-replays) makes that safe.

| Status | `code` | Cause, and the other fields of the answer |
|---|---|---|
"""


def page() -> str:
    errors = sorted([*errors_of(BUILT_IN.doors), REFUSED], key=lambda error: (error.status, error.code))
    rows = (f"| {status} | `{code}` | {cause} |\n" for code, status, cause in errors)
    return _INTRODUCTION + "".join(rows)
