"""A real S3-compatible server on loopback: SeaweedFS, from conda-forge."""

import json
import secrets
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx

from grantlane.base.db.embedded.children import on_parent_death
from tests.support.server import free_port, wait_for
from tools.conda import program

BUCKET = "saves"


@contextmanager
def seaweed():
    """Yield the AWS_* variables that reach BUCKET. With them, no client looks for credentials elsewhere."""
    ports = set()
    while len(ports) < 8:
        ports.add(free_port())
    roles = [f"{role}.port{kind}" for role in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    port = dict(zip(roles, ports, strict=True))
    keys = {"accessKey": secrets.token_hex(8), "secretKey": secrets.token_hex(16)}
    with tempfile.TemporaryDirectory(prefix="grantlane-test-") as folder:
        identity = {"name": "tests", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = {
            **port,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "s3.ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.peers": "none",  # so it waits for no election
            "master.volumeSizeLimitMB": 64,
            "volume.max": 20,
            "dir": folder,
            "s3": "true",
            "s3.config": f"{folder}/s3.json",
            "s3.port.iceberg": 0,
            "s3.localSocket": f"{folder}/s3.sock",
            "filer.localSocket": f"{folder}/filer.sock",
        }
        log = Path(folder, "log")
        with log.open("wb") as out:
            process = subprocess.Popen(
                [
                    program("seaweedfs", "weed"),
                    "server",
                    *(f"-{name}={value}" for name, value in options.items()),
                ],
                cwd=folder,
                env={"HOME": folder, "TMPDIR": folder},
                stdout=out,
                stderr=out,
                preexec_fn=on_parent_death(signal.SIGKILL),
            )
        endpoint = f"http://127.0.0.1:{port['s3.port']}"

        def has_bucket():
            assert process.poll() is None, log.read_text()[-2000:]
            try:
                httpx.get(endpoint, trust_env=False, verify=False)
                filer = f"http://127.0.0.1:{port['filer.port']}"
                return httpx.post(f"{filer}/buckets/{BUCKET}/", trust_env=False, verify=False).is_success
            except httpx.TransportError:
                return False

        try:
            wait_for(has_bucket, "SeaweedFS", seconds=120)
            yield {
                "AWS_ENDPOINT_URL": endpoint,
                "AWS_ALLOW_HTTP": "true",
                "AWS_REGION": "us-east-1",
                "AWS_ACCESS_KEY_ID": keys["accessKey"],
                "AWS_SECRET_ACCESS_KEY": keys["secretKey"],
            }
        finally:
            process.kill()
            process.wait()
