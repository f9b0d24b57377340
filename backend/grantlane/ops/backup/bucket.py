"""Archives in an S3-compatible bucket. obstore reads the endpoint and the credentials from AWS_* variables."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import IO, Any

from obstore.exceptions import BaseError
from obstore.store import S3Store

from grantlane.ops.backup.errors import BackupError

_PART_BYTES = 5 * 1024 * 1024  # the least that S3 takes
_CHUNK_BYTES = 1024 * 1024
# Not as `client_options`, which would make obstore ignore AWS_ALLOW_HTTP, AWS_PROXY_URL and their like.
_CONFIG: Any = {
    # Some stores lack the bulk call, and archives are deleted one at a time anyway.
    "disable_bulk_delete": True,
    # A download may take as long as it needs while bytes keep coming. This is also the time to send one part.
    "read_timeout": "60s",
    "timeout": "1day",
}


class Bucket:
    def __init__(self, url: str) -> None:
        bucket, _, prefix = url.removeprefix("s3://").partition("/")
        if not bucket:
            raise BackupError("GRANTLANE_BACKUP_URL names no bucket; write s3://BUCKET/PREFIX")
        try:
            with _told():
                self._store = S3Store(
                    bucket,
                    prefix=prefix.strip("/") or None,
                    config=_CONFIG,
                    retry_config={"max_retries": 4, "retry_timeout": timedelta(seconds=30)},
                )
        except ValueError:
            raise BackupError(
                "the prefix in GRANTLANE_BACKUP_URL has a part that is empty, `.`, `..` or unprintable"
            ) from None

    async def under(self, folder: str) -> AsyncIterator[tuple[str, int]]:
        with _told():
            async for page in self._store.list_async(folder):
                for each in page:
                    yield each["path"], each["size"]

    async def get(self, path: str, file: IO[bytes]) -> None:
        with _told():
            async for chunk in (await self._store.get_async(path)).stream(_CHUNK_BYTES):
                file.write(chunk)

    async def put(self, path: str, file: IO[bytes]) -> None:
        with _told():
            first = file.read(_PART_BYTES)
            if len(first) < _PART_BYTES:
                await self._store.put_async(path, first)
            else:
                file.seek(0)
                await self._store.put_async(
                    path, iter(lambda: file.read(_PART_BYTES), b""), max_concurrency=2
                )

    async def delete(self, path: str) -> None:
        # Not every store takes the deletion of what is not there for a success.
        with _told(), suppress(FileNotFoundError):
            await self._store.delete_async(path)


@contextmanager
def _told() -> Iterator[None]:
    try:
        yield
    except (BaseError, FileNotFoundError) as error:  # the latter is obstore's word for a 404
        # A bucket's own answer, in XML, can quote the access key and the session token.
        cause = str(error).partition("\n")[0].partition("<")[0].rstrip(": ")
        is_plain = " http://" in cause and cause.endswith("builder error")
        hint = "; an endpoint without TLS needs AWS_ALLOW_HTTP=true" if is_plain else ""
        raise BackupError(f"the bucket failed: {cause[:400]}{hint}") from None
