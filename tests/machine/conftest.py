import pytest

from tests.core.inventory.fixtures import authority  # noqa: F401

# So that an assertion in these shows its values, as one in a test does.
pytest.register_assert_rewrite(
    *(f"tests.machine.{name}" for name in ("economy", "invariants", "journal", "machine", "model"))
)
