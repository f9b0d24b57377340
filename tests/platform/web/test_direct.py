"""A request that goes straight to its door gets the answer that it would get through the router."""

import pytest

from tests.support.client import noise, ok

PAGE = "https://game.example"


@pytest.mark.parametrize("origins", [("*",), (PAGE, "https://*.itch.example")])
def test_both_ways_give_the_same_headers(serve, origins):
    player = serve("", cors_origins=origins).player()
    ok(player.save({"long enough to compress": noise(1, 2000)}))
    pages = [{}, *({"Origin": each} for each in (PAGE, "https://a.itch.example", "null", b"https://\xe9"))]
    for page in pages:
        for more in ({}, {"Cookie": "a=b"}, {"Host": "[::1]:80"}, {"Host": "no host"}):
            for method in ("GET", "PATCH", "DELETE"):
                # Only the router takes a path that ends in a slash.
                direct, routed = (
                    player.request(method, path, headers=page | more) for path in ("/api/save", "/api/save/")
                )
                assert _seen(direct) == _seen(routed), (method, page, more)


def _seen(answer):
    varying = (b"date", b"grantlane-cost")
    return answer.status_code, sorted(each for each in answer.headers.raw if each[0] not in varying)
