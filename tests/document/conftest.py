import pytest

from grantlane.document import cut


@pytest.fixture
def small_runs(monkeypatch):
    """Small saves are cut as deeply as large ones."""
    monkeypatch.setattr(cut, "RUN_BYTES", 24)
