"""A program that serves Grantlane from its own process. It writes down what that release offers to programs."""

import argparse
import asyncio
import json
import sys
from pathlib import Path
from unittest.mock import patch

import httpx
from litestar import get

from grantlane.app import create_app, create_service
from grantlane.cli import main
from grantlane.clock import system_clock
from grantlane.game.load import load_game
from grantlane.resources import example_game_folder
from grantlane.settings import read_environment


class Variables(dict):
    """Empty, and it notes each name that is looked up."""

    def get(self, name, default=None):
        return self.setdefault(name, "")


@get("/news")
async def news() -> str:
    return "none"


async def served(settings):
    game = load_game(example_game_folder())
    service = create_service(game, settings, clock=system_clock)
    assert service.call().game is game
    await service.pool.close()

    app = create_app(game, settings, clock=system_clock, request_log=None, run_jobs=False)
    app.register(news)
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://game") as http:
        assert (await http.get("/news")).text == "none"
        return (await http.get("/schema/openapi.json")).json()


def spellings(parser, before):
    for action in parser._actions:
        yield from (f"{before} {flag}" for flag in action.option_strings)
        for name, below in action.choices.items() if isinstance(action.choices, dict) else ():
            yield from spellings(below, f"{before} {name}")


def commands():
    with patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        main([])
    return list(spellings(parse.call_args.args[0], "grantlane"))


variables = Variables()
settings = read_environment(variables).settings(
    database_url="postgresql:///unused", secret="s" * 32, ops_key="k" * 32, data=Path("unused")
)
offered = {"openapi": asyncio.run(served(settings)), "commands": commands(), "variables": list(variables)}
Path(sys.argv[1]).write_text(json.dumps(offered))
