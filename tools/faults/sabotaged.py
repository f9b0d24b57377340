"""`python -m tools.faults.sabotaged NAME ARGS` is `grantlane ARGS` with one rule broken."""

import sys

from grantlane.cli import main
from tools.faults.sabotage import SABOTAGES

# A spawned worker imports this module under the second name, and has the same arguments.
if __name__ in ("__main__", "__mp_main__"):
    SABOTAGES[sys.argv[1]]()

if __name__ == "__main__":
    sys.exit(main(sys.argv[2:]))
