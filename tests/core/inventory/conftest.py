from tests.core.inventory.fixtures import anyone, authority, tracked, under  # noqa: F401
