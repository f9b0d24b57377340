"""A folder or a JSON Lines file, one entry at a time."""

import codecs
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# What file managers and archivers leave behind, besides names that start with a dot.
_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}
_NOT_UTF8 = "is not UTF-8; save it with the encoding UTF-8"


class BadSource(Exception):
    """Nothing in it can be read."""


class Entry(NamedTuple):
    where: str
    # The share of the source that has been read, if its size is known.
    done: float | None
    text: bytes = b""
    # For a file, the id that its name gives. Its text is then the save alone.
    named: str | None = None
    fault: str | None = None


def entries(path: Path, most: int) -> Iterator[Entry]:
    """`most` is the most bytes that one entry may have. Raises BadSource."""
    try:
        yield from _files(path, most) if path.is_dir() else _lines(path, most)
    except OSError as error:
        raise BadSource(f"cannot be read: {error.strerror}") from None


def _files(folder: Path, most: int) -> Iterator[Entry]:
    total = sum(1 for _ in _listing(folder))
    for number, file in enumerate(_listing(folder), 1):
        entry = Entry(str(file), number / max(total, number), named=file.stem)
        try:
            yield entry._replace(text=_read_file(file, most))
        except BadSource as error:
            yield entry._replace(fault=str(error))
        except OSError as error:
            yield entry._replace(fault=f"cannot be read: {error.strerror}")


def _listing(folder: Path) -> Iterator[Path]:
    with os.scandir(folder) as found:
        for each in found:
            if not each.name.startswith(".") and each.name.lower() not in _LITTER:
                yield folder / each.name


def _read_file(file: Path, most: int) -> bytes:
    if not file.is_file():
        raise BadSource("is not a file; the folder must hold one file for each player")
    if file.suffix.lower() not in ("", ".json"):
        raise BadSource(f"must be named ID.json, since {file.suffix!r} may or may not be a part of the id")
    if file.stat().st_size > most:
        raise BadSource(f"is over {most:,} bytes")
    text = file.read_bytes()
    if _is_wide(text):
        raise BadSource(_NOT_UTF8)
    return text.removeprefix(codecs.BOM_UTF8)


def _lines(file: Path, most: int) -> Iterator[Entry]:
    size, read, number, is_first = file.stat().st_size, 0, 0, True
    with file.open("rb") as stream:
        while line := stream.readline(most + 1):
            number, read = number + 1, read + len(line)
            if not (text := line.removeprefix(codecs.BOM_UTF8).strip()):
                continue
            if is_first:
                _check_opening(text)
            is_first, fault = False, f"is over {most:,} bytes" if len(line) > most else None
            while fault and not line.endswith(b"\n") and (line := stream.readline(most)):
                read += len(line)
            yield Entry(f"{file}:{number}", min(read / size, 1) if size else None, text, fault=fault)


def _check_opening(line: bytes) -> None:
    """Spares the reader a complaint about each line of a file that is something else."""
    if _is_wide(line):
        raise BadSource(_NOT_UTF8)
    if line.startswith(b"["):
        raise BadSource("is a JSON array; write one object on each line, as `jq -c '.[]'` does")
    if b"}\r{" in line:
        raise BadSource("ends its lines with CR alone; save it with LF or CRLF")
    if line == b"{":
        raise BadSource("is indented; write one object on each line, as `jq -c .` does")


def _is_wide(text: bytes) -> bool:
    return text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in text[:2]
