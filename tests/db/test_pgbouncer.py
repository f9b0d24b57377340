import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from grantlane.db.migrate import migrate
from tests.support.app import accepts, serving
from tests.support.client import ok, put, together
from tests.support.postgres import fresh_database
from tests.support.server import free_port, wait_for

PGBOUNCER = shutil.which("pgbouncer", path=os.environ["PATH"] + ":/usr/sbin")
pytestmark = pytest.mark.skipif(not PGBOUNCER, reason="pgbouncer is not installed")


@pytest.fixture
def pooled_url(admin_url):
    """Two server connections in transaction mode, so that the app's ten keep changing places."""
    with fresh_database(admin_url) as url, tempfile.TemporaryDirectory(dir="/tmp") as folder:
        parts, port = urlsplit(url), free_port()
        options = {name: values[0] for name, values in parse_qs(parts.query).items()}
        host = options.get("host") or unquote(parts.hostname)
        # PgBouncer does not run as root. It runs as the socket's owner, and is handed the socket's folder.
        owner, handed = 65534, []
        if host.startswith("/"):
            owner, handed = os.stat(host).st_uid, [os.open(host, os.O_RDONLY)]
            host = f"/proc/self/fd/{handed[0]}"
        target = f"host={host} port={options.get('port') or parts.port or 5432} dbname={parts.path[1:]}"
        target += f" user={parts.username}" + (f" password={parts.password}" if parts.password else "")
        config = Path(folder, "pgbouncer.ini")
        config.write_text(
            f"[databases]\ngame = {target}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n"
            "unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n"
        )
        os.chmod(folder, 0o755)
        user = owner if os.geteuid() == 0 else None
        process = subprocess.Popen([PGBOUNCER, "--quiet", config], user=user, pass_fds=handed)
        for descriptor in handed:
            os.close(descriptor)
        try:
            wait_for(lambda: accepts(port), "PgBouncer", 10)
            yield f"postgresql://any@127.0.0.1:{port}/game"
        finally:
            process.kill()
            process.wait()


def test_it_migrates_and_plays_behind_pgbouncer(pooled_url):
    migrate(pooled_url)
    migrate(pooled_url)

    def play():
        player = api.player()
        grant = ok(player.battle())["grant"]
        ok(player.save({"bag": grant["items"], "grantAck": {"through": 1}}))
        for floor in range(10):
            ok(player.patch(put("/maxFloor", floor)))
        return player.data()["maxFloor"], len(player.inventory()["rows"]), player.pending()

    with serving(pooled_url, pgbouncer=True) as api:
        assert together(*[play] * 8) == [(9, 1, [])] * 8
