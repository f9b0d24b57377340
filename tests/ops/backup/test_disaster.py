import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.long
def test_the_disaster_probe_passes():
    root = Path(__file__).parents[3]
    done = subprocess.run([sys.executable, "-m", "tools.disaster"], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^disaster ([1-9]\d)/\1$", done.stdout, re.MULTILINE)
