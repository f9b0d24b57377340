import pytest

from grantlane.settings import Settings, SettingsError, read_environment

KEPT = {"database_url": "postgresql:///game", "secret": "s", "ops_key": "k"}


def test_unset_and_empty_variables_give_the_defaults():
    environment = read_environment({"GRANTLANE_SECRET": "", "GRANTLANE_POOL_SIZE": " "})
    assert environment.secret is None
    assert environment.settings(**KEPT) == Settings(**KEPT)


def test_variables_reach_the_settings():
    environment = read_environment(
        {
            "GRANTLANE_POOL_SIZE": "3",
            "GRANTLANE_PGBOUNCER": "True",
            "GRANTLANE_CORS_ORIGINS": "https://Game.example/, capacitor://localhost",
        }
    )
    origins = ("https://game.example", "capacitor://localhost")
    assert environment.settings(**KEPT) == Settings(**KEPT, pool_size=3, pgbouncer=True, cors_origins=origins)


def test_secrets_are_not_printed():
    secrets = dict.fromkeys(["GRANTLANE_SECRET", "GRANTLANE_OPS_KEY"], "hunter2")
    assert "hunter2" not in repr(
        read_environment(secrets | {"GRANTLANE_DATABASE_URL": "postgres://:hunter2@"})
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GRANTLANE_POOL_SIZE", "0"),
        ("GRANTLANE_POOL_SIZE", "many"),
        ("GRANTLANE_PGBOUNCER", "maybe"),
        ("GRANTLANE_CORS_ORIGINS", "game.example"),
        ("GRANTLANE_CORS_ORIGINS", "https://game.example/play"),
        ("GRANTLANE_SECRET", "\udcff"),
    ],
)
def test_a_bad_value_names_its_variable(name, value):
    with pytest.raises(SettingsError, match=name):
        read_environment({name: value})
