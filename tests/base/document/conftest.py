import pytest

from grantlane.base.document import cut


@pytest.fixture
def small_runs(monkeypatch):
    """Small saves are cut as deeply as large ones."""
    monkeypatch.setattr(cut, "RUN_BYTES", 24)


@pytest.fixture(params=["whole", "cut"])
def either_size(request):
    """Once with values that stay inside one run, and once with values that are cut."""
    if request.param == "cut":
        request.getfixturevalue("small_runs")
