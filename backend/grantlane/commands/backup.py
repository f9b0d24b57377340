"""`grantlane backup`."""

import argparse
import os
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING
from uuid import UUID

from grantlane.commands.arguments import Commands, add_game_and_data

if TYPE_CHECKING:
    from grantlane.backup.shelf import Shelf
    from grantlane.web.service import Service


def add(commands: Commands) -> None:
    actions = commands.add_parser("backup", help="write, check and restore archives").add_subparsers(
        required=True, metavar="ACTION"
    )

    def action(name: str, about: str) -> argparse.ArgumentParser:
        parser = actions.add_parser(name, help=about, description=about)
        add_game_and_data(parser)
        parser.set_defaults(run=_run, action=name)
        return parser

    action("run", "archive each account that changed, as the nightly sweep does")
    for parser in (
        action("list", "show the newest archive of each account, or all of one account's"),
        action("verify", "read every archive, and name those that are damaged"),
    ):
        parser.add_argument("--account", type=UUID, metavar="ID", help="only this account")

    parser = action("restore", "bring back missing accounts, and roll back the saves of those that exist")
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--account", type=UUID, metavar="ID", help="one account")
    who.add_argument("--all", action="store_true", help="every account, and the shared tables")
    who.add_argument("--missing", action="store_true", help="as --all, but leave accounts that exist alone")
    parser.add_argument(
        "--at",
        type=_moment,
        metavar="WHEN",
        help="use the last archive up to this UTC day or time (default: newest)",
    )
    parser.add_argument("--dry-run", action="store_true", help="check and report, but write nothing")


def _run(options: argparse.Namespace) -> int:
    from grantlane.backup import actions, survey
    from grantlane.backup.errors import BackupError
    from grantlane.commands.deployment import with_service

    def restore(service: "Service") -> Awaitable[int]:
        return actions.restore(
            service, options.account, options.at, dry_run=options.dry_run, only_missing=options.missing
        )

    try:
        if options.action == "run":
            return with_service(options.game, options.data, actions.run)
        if options.action != "restore":
            return _with_shelf(options, survey.show if options.action == "list" else survey.verify)
        # Looking first keeps a mistyped --data from getting a database.
        return _with_shelf(options, survey.require_any) or with_service(
            options.game, options.data, restore, create=True
        )
    except BackupError as error:
        print(f"grantlane: {error}", file=sys.stderr)
        return 1


def _with_shelf(
    options: argparse.Namespace, work: Callable[["Shelf", UUID | None], Coroutine[None, None, int]]
) -> int:
    import asyncio

    from grantlane.backup.shelf import Shelf
    from grantlane.settings import SettingsError, read_environment

    try:
        settings = read_environment(os.environ).settings(
            database_url="", secret="", ops_key="", data=options.data.absolute()
        )
        return asyncio.run(work(Shelf(settings.backup_url), options.account))
    except (SettingsError, OSError) as error:
        print(f"grantlane: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _moment(text: str) -> datetime:
    """A day stands for its end."""
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text), time.max, UTC)
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    raise argparse.ArgumentTypeError("must be a day or a time, such as 2030-01-07 or 2030-01-07T12:00:00Z")
