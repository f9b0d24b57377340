"""Arguments that several commands take."""

import argparse
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_game_and_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=Path, metavar="DIR", help="the game folder (default: the example)")
    parser.add_argument(
        "--data",
        type=Path,
        default=Path("grantlane-data"),
        metavar="DIR",
        help="where secrets and the database are kept (default: ./%(default)s)",
    )
