from ipaddress import ip_network

import pytest

from grantlane.platform.web.addresses import of_client
from tests.core.accounts.steps import LOOPBACK, log_in
from tests.support.client import key

ONE_LOGIN = "[limits]\nlogins_per_minute = 1"


@pytest.mark.parametrize(
    ("peer", "lines", "client"),
    [
        ("192.0.2.9", ["192.0.2.1"], "192.0.2.9"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["192.0.2.66, 192.0.2.1, 10.0.0.2"], "192.0.2.1"),
        ("10.0.0.1", ["192.0.2.66", "192.0.2.1", "10.0.0.2"], "192.0.2.1"),
        ("10.0.0.1", ["10.0.0.3," * 5000 + "192.0.2.1:443"], "192.0.2.1"),
        ("10.0.0.1", ["192.0.2.66, unknown, 10.0.0.2"], "10.0.0.2"),
        ("::ffff:10.0.0.1", ["[2001:DB8::1]:443"], "2001:db8::1"),
    ],
    ids=range(7),
)
def test_the_client_is_the_last_stranger(peer, lines, client):
    headers = [(b"x-forwarded-for", line.encode()) for line in lines]
    assert of_client(peer, headers, (ip_network("10.0.0.0/8"),)) == client


def statuses(api, *addresses):
    return [log_in(api, "device", address, device_id=key()).status_code for address in addresses]


def test_the_header_counts_for_nothing_by_default(serve):
    assert statuses(serve(ONE_LOGIN), "192.0.2.1", "192.0.2.2") == [200, 429]


def test_behind_a_proxy_each_client_has_its_own_limit(serve):
    api = serve(ONE_LOGIN, trusted_proxies=LOOPBACK)
    assert statuses(api, "192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1") == [200, 200, 429]
    assert statuses(api, "2001:db8::1", "2001:db8::2", "2001:db8:0:1::1") == [200, 429, 200]
