"""What the start-up tests do to a server, as a player and as an operator."""

import os
import subprocess
import uuid

import httpx
import psutil
import pytest

from tests.support.postgres import cached_programs
from tests.support.server import server

only_as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


class Player:
    """Logs in once, so that it also notices when a restart changes the secret."""

    def __init__(self, url):
        self.url = url
        self.headers = {}
        token = self.call("POST", "/api/auth/device", {"device_id": uuid.uuid4().hex})["token"]
        self.headers = {"Authorization": f"Bearer {token}"}
        self.open()

    def open(self):
        opened = self.call("POST", "/api/save/open", {})
        self.epoch, self.ver = opened["epoch"], opened["ver"]

    def call(self, method, path, body=None):
        # Plain HTTP has no use for certificates, and loading them would take longer than the request.
        with httpx.Client(headers=self.headers, timeout=60, trust_env=False, verify=False) as http:
            answer = http.request(method, self.url + path, json=body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def save(self, data):
        body = {"epoch": self.epoch, "base_ver": self.ver, "write_id": uuid.uuid4().hex, "data": data}
        self.ver = self.call("POST", "/api/save", body)["ver"]

    def load(self):
        return self.call("GET", "/api/save")["data"]


def assert_does_the_main_job(url):
    """A drop that no save holds is offered again, and a save that holds it ends the offer."""
    player = Player(url)
    fight = {"epoch": player.epoch, "event_id": "e1", "chain": "c", "encounter": "floor-1", "won": True}
    grant = player.call("POST", "/api/battle", fight)["grant"]
    assert len(grant["items"]) == 1
    player.open()
    assert player.call("GET", "/api/grants/pending")["grants"] == [grant]
    saved = {"bag": grant["items"], "grantAck": {"through": grant["seq"]}}
    player.save(saved)
    assert player.load() == saved
    assert player.call("GET", "/api/grants/pending")["grants"] == []


def postmaster(data):
    return psutil.Process(int((data / "postgres/cluster/postmaster.pid").read_text().split()[0]))


def was_shut_down_cleanly(data):
    command = [cached_programs() / "pg_controldata", data / "postgres/cluster"]
    lines = subprocess.check_output(command, text=True, env={"LC_ALL": "C"}).splitlines()
    return next(line for line in lines if line.startswith("Database cluster state")).endswith("shut down")


def refusal(**options):
    """The one line with which a server declines to start."""
    with server(**options) as refused:
        refused.launch()
        assert refused.wait() == 1, refused.log
        assert len(refused.log.splitlines()) == 1, refused.log
        return refused.log
