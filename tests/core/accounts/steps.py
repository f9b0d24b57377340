"""What the tests of accounts do again and again."""

from copy import copy
from ipaddress import ip_network

from tests.support.client import key, ok

PASSWORD = "correct horse"
LOOPBACK = (ip_network("127.0.0.1"),)


def log_in(api, kind, address=None, **body):
    return api.http.post(
        f"/api/auth/{kind}", json=body, headers={"X-Forwarded-For": address} if address else {}
    )


def post(player, path, **body):
    return player.request("POST", f"/api/{path}", body)


def me(player):
    return player.request("GET", "/api/me")


def holding(player, token=None, api=None):
    """The same player, with another token or at another server."""
    other = copy(player)
    other.token, other.api = token or player.token, api or player.api
    return other


def link_email(player):
    email = f"{key()}@example.com"
    ok(post(player, "me/link/email", email=email, password=PASSWORD))
    return email
