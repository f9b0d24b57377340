"""Run a script, and fail unless all of Grantlane that it imported came from the current folder."""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    del sys.argv[0]
    sys.path[0] = str(Path(sys.argv[0]).parent)
    runpy.run_path(sys.argv[0], run_name="__main__")
    files = [
        Path(module.__file__).resolve()
        for name, module in sys.modules.items()
        if name.partition(".")[0] in ("grantlane", "grantlane_client", "tests")
        and getattr(module, "__file__", None)
    ]
    strangers = [file for file in files if not file.is_relative_to(Path.cwd())]
    assert files and not strangers, f"this is not the released code: {strangers}"
