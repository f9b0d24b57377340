import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from grantlane.settings import read_environment
from tests.core.accounts.steps import log_in, post
from tests.support.app import serving
from tests.support.client import key, ok, refused

PRIVATE, SECOND = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
PUBLIC = "".join(
    each.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()
    for each in (PRIVATE, SECOND)
)


@pytest.fixture(scope="module")
def api(database_url):
    variables = {"KEY": PUBLIC, "ALGORITHM": "ES256", "ISSUER": "studio", "AUDIENCE": "game, web"}
    environment = read_environment({f"GRANTLANE_JWT_{name}": value for name, value in variables.items()})
    with serving(database_url, "", jwt=environment.jwt) as api:
        yield api


def signed(api, by=PRIVATE, algorithm="ES256", **claims):
    now = int(api.clock.now.timestamp())
    claims = {"sub": key(), "iss": "studio", "aud": "game", "iat": now, "nbf": now, "exp": now + 60} | claims
    return jwt.encode({name: value for name, value in claims.items() if value is not None}, by, algorithm)


def test_a_jwt_logs_in_until_it_expires(api):
    token = signed(api)
    assert len({ok(log_in(api, "jwt", jwt=token))["account_id"] for _ in range(2)}) == 1
    api.clock.advance(seconds=60)
    assert "expired" in refused(log_in(api, "jwt", jwt=token), 401, "unauthorized")["detail"]


def test_any_of_the_keys_and_audiences_leads_to_the_same_account(api):
    sub = key()
    tokens = [signed(api, by, sub=sub, aud=aud) for by in (PRIVATE, SECOND) for aud in ("game", ["x", "web"])]
    assert len({ok(log_in(api, "jwt", jwt=token))["account_id"] for token in tokens}) == 1
    for by in (PRIVATE, SECOND):
        problem = refused(log_in(api, "jwt", jwt=signed(api, by, aud="x")), 401, "unauthorized")
        assert "Audience" in problem["detail"]


def test_login_id_is_the_subjects_and_outlives_the_account(api):
    ada = signed(api)
    first, other = (ok(log_in(api, "jwt", jwt=each)) for each in (ada, signed(api)))
    ok(api.ops("delete", {"confirm": first["account_id"]}, account=first["account_id"]))
    again = ok(log_in(api, "jwt", jwt=ada))
    assert again["account_id"] != first["account_id"]
    assert again["login_id"] == first["login_id"] != other["login_id"]
    assert "login_id" not in ok(log_in(api, "device", device_id=key()))


def test_linking(api):
    player, token = api.player(), signed(api, sub=key() + "\0\ud800")
    refused(post(player, "me/link/jwt", jwt="a.b.ç"), 403, "forbidden")
    ok(post(player, "me/link/jwt", jwt=token))
    assert ok(log_in(api, "jwt", jwt=token))["account_id"] == player.account


@pytest.mark.parametrize(
    "change",
    [
        {"by": ec.generate_private_key(ec.SECP256R1())},
        {"by": None, "algorithm": "none"},
        {"by": "s" * 32, "algorithm": "HS256"},
        *({name: None} for name in ("exp", "sub", "iss", "aud")),
        *({"sub": each} for each in ("", 7, "x" * 257)),
        *({"exp": each} for each in ("never", float("nan"))),
        {"iss": "stud"},
        {"aud": "another game"},
        {"nbf": 2**40},
    ],
)
def test_a_jwt_that_is_wrong_in_one_way_is_refused(api, change):
    refused(log_in(api, "jwt", jwt=signed(api, **change)), 401, "unauthorized")
