from ipaddress import ip_network
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from grantlane.settings import Jwt, Settings, SettingsError, Steam, read_environment

KEPT = {"database_url": "postgresql:///game", "secret": "s", "ops_key": "k"}
DATA = Path("/srv/data")


def test_unset_and_empty_variables_give_the_defaults():
    environment = read_environment({"GRANTLANE_SECRET": "", "GRANTLANE_POOL_SIZE": " "})
    assert environment.secret is None
    assert environment.settings(**KEPT, data=DATA) == Settings(**KEPT, backup_url="/srv/data/backups")


def test_variables_reach_the_settings():
    environment = read_environment(
        {
            "GRANTLANE_POOL_SIZE": "3",
            "GRANTLANE_CACHE_MB": "64",
            "GRANTLANE_PGBOUNCER": "True",
            "GRANTLANE_CORS_ORIGINS": "https://Game.example/, capacitor://localhost",
            "GRANTLANE_BACKUP_URL": "off",
            "GRANTLANE_TOKEN_HOURS": "2",
            "GRANTLANE_TRUSTED_PROXIES": "::1, 10.0.0.0/8",
            "GRANTLANE_STEAM_KEY": "steam",
            "GRANTLANE_STEAM_APP_ID": "480",
            "GRANTLANE_STEAM_URL": "http://127.0.0.1:9/",
            "GRANTLANE_JWT_KEY": "j" * 32,
            "GRANTLANE_JWT_ALGORITHM": "HS256",
            "GRANTLANE_JWT_AUDIENCE": "game",
        }
    )
    origins = ("https://game.example", "capacitor://localhost")
    assert environment.settings(**KEPT, data=DATA) == Settings(
        **KEPT,
        pool_size=3,
        cache_mb=64,
        pgbouncer=True,
        cors_origins=origins,
        token_hours=2,
        trusted_proxies=(ip_network("::1"), ip_network("10.0.0.0/8")),
        steam=Steam("steam", 480, url="http://127.0.0.1:9"),
        jwt=Jwt("j" * 32, "HS256", audience="game"),
    )


@pytest.mark.parametrize(("value", "megabytes"), [("", 128), ("1", 1), ("1000000", 1_000_000)])
def test_the_cache_takes_any_size_within_its_bounds(value, megabytes):
    assert read_environment({"GRANTLANE_CACHE_MB": value}).settings(**KEPT, data=DATA).cache_mb == megabytes


def test_secrets_are_not_printed():
    secrets = dict.fromkeys(
        ["GRANTLANE_SECRET", "GRANTLANE_OPS_KEY", "GRANTLANE_STEAM_KEY", "GRANTLANE_JWT_KEY"], "hunter2" * 5
    )
    secrets |= {"GRANTLANE_STEAM_APP_ID": "480", "GRANTLANE_JWT_ALGORITHM": "HS256"}
    assert "hunter2" not in repr(
        read_environment(secrets | {"GRANTLANE_DATABASE_URL": "postgres://:hunter2@"})
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GRANTLANE_POOL_SIZE", "0"),
        ("GRANTLANE_POOL_SIZE", "many"),
        ("GRANTLANE_CACHE_MB", "0"),
        ("GRANTLANE_CACHE_MB", "1000001"),
        ("GRANTLANE_CACHE_MB", "64MB"),
        ("GRANTLANE_PGBOUNCER", "maybe"),
        ("GRANTLANE_CORS_ORIGINS", "game.example"),
        ("GRANTLANE_CORS_ORIGINS", "https://game.example/play"),
        ("GRANTLANE_SECRET", "\udcff"),
        ("GRANTLANE_TOKEN_HOURS", "721"),
        ("GRANTLANE_TRUSTED_PROXIES", "proxy.example"),
        ("GRANTLANE_STEAM_KEY", "without an app id"),
        ("GRANTLANE_STEAM_URL", "steam.example"),
        ("GRANTLANE_JWT_ALGORITHM", "HS256"),
    ],
)
def test_a_bad_value_names_its_variable(name, value):
    with pytest.raises(SettingsError, match=name):
        read_environment({name: value})


@pytest.mark.parametrize("algorithm", ["none", "HS256", "RS256", "ES256", "EdDSA"])
def test_a_jwt_key_that_does_not_suit_its_algorithm_is_refused_unseen(algorithm):
    with pytest.raises(SettingsError, match="GRANTLANE_JWT_") as refusal:
        read_environment({"GRANTLANE_JWT_KEY": "hunter2", "GRANTLANE_JWT_ALGORITHM": algorithm})
    assert "hunter2" not in str(refusal.value)


def test_every_jwt_key_and_audience_is_taken_and_a_bad_second_key_is_refused():
    def service(key, algorithm="ES256"):
        given = {"KEY": key, "ALGORITHM": algorithm, "AUDIENCE": "web, ios"}
        return read_environment({f"GRANTLANE_JWT_{name}": value for name, value in given.items()}).jwt

    keys = [ec.generate_private_key(ec.SECP256R1()).public_key() for _ in range(2)]
    one, other = (
        key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode().strip() for key in keys
    )
    assert (
        service(f"{one}\n{other}").keys == service(f"{one}{other}".replace("\n", "\\n")).keys == (one, other)
    )
    assert {"web", "ios"} <= set(service(one).audiences)
    for broken in (other[:-30], other[:40] + other[50:]):
        with pytest.raises(SettingsError, match="each key in it"):
            service(f"{one}\n{broken}")
    assert service(f"{'a' * 32}\n{'b' * 32}", "HS256").keys[1:] == ("a" * 32, "b" * 32)
    assert service(f"{'a' * 64}\nwrapped", "HS256").keys == (f"{'a' * 64}\nwrapped",)
