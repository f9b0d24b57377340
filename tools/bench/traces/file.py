"""Read a trace: a game's consecutive saves, one JSON object a line."""

import codecs
import gzip
import json
import lzma
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from grantlane.cli.author.saves import unpacked

# Once unpacked. All of it is held in memory.
MOST_BYTES = 500_000_000

_BETWEEN_WHITE_SPACE = re.compile(rb'(?:[^" \t]++|"(?:[^"\\]++|\\.)*+")++')


class Unmeasurable(Exception):
    """The message says what is wrong with the input, for whoever gave it."""


@dataclass(frozen=True)
class Trace:
    name: str
    # With no white space outside strings, as the server keeps them.
    saves: list[bytes]
    # Where each is in the file.
    lines: list[int]

    @property
    def mean_bytes(self) -> int:
        return sum(map(len, self.saves)) // len(self.saves)

    @property
    def title(self) -> str:
        return f"{self.name}, {self.mean_bytes / 1000:,.0f} KB"


def read_trace(file: Path, most_bytes: int = MOST_BYTES) -> Trace:
    """Plain, xz or gzip, whatever its name says. Raises Unmeasurable."""
    saves, lines = [], []
    for number, line in enumerate(_content(file, most_bytes).splitlines(), 1):
        # Files that were joined have a byte order mark on any line.
        if text := line.removeprefix(codecs.BOM_UTF8).strip():
            if fault := _fault(text):
                raise Unmeasurable(f"{file}: line {number} {fault}; a trace has one whole save on each line")
            saves.append(b"".join(_BETWEEN_WHITE_SPACE.findall(text)))
            lines.append(number)
    if len(saves) < 2:
        raise Unmeasurable(f"{file}: a trace needs at least 2 saves, and this has {len(saves)}")
    return Trace(re.sub(r"(\.(jsonl?|ndjson|xz|gz))+$", "", file.name), saves, lines)


def _content(file: Path, most_bytes: int) -> bytes:
    try:
        content = unpacked(file, most_bytes + 1)
    except (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error) as error:
        raise Unmeasurable(f"{file}: cannot be unpacked: {error}") from None
    except OSError as error:
        raise Unmeasurable(f"{file}: cannot be read: {error.strerror}") from None
    if len(content) > most_bytes:
        raise Unmeasurable(f"{file}: is over the limit of {most_bytes:,} bytes; keep fewer of its lines")
    # Windows PowerShell's `>` writes UTF-16.
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            return content.decode("utf-16").encode()
        except UnicodeDecodeError as error:
            raise Unmeasurable(f"{file}: begins as UTF-16, and is not at byte {error.start}") from None
    return content


def _fault(text: bytes) -> str | None:
    try:
        value = json.loads(text.decode(), parse_int=str, parse_float=str, parse_constant=_refuse)
    except UnicodeDecodeError:
        return "is not UTF-8"
    except json.JSONDecodeError as error:
        return f"is not JSON ({error.msg}: character {error.colno})"
    except ValueError as error:
        return f"is not JSON ({error})"
    except RecursionError:
        return "is nested too deeply"
    return None if isinstance(value, dict) else "is not a JSON object"


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"JSON has no {constant}")
