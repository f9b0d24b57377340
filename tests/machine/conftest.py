import pytest

from tests.inventory.fixtures import authority  # noqa: F401

# So that an assertion in these shows its values, as one in a test does.
pytest.register_assert_rewrite("tests.machine.invariants", "tests.machine.machine", "tests.machine.model")
