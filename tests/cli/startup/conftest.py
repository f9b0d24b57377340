import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def open_folder():
    """Unlike `tmp_path`, a folder that every user can enter."""
    with tempfile.TemporaryDirectory(prefix="grantlane-test-", dir="/tmp") as name:
        folder = Path(name).resolve()
        folder.chmod(0o755)
        yield folder
