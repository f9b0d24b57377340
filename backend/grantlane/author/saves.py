"""Reads a save from a file, and admits it as the server admits an upload."""

from pathlib import Path

from grantlane.author.terminal import safe
from grantlane.author.values import kind_of
from grantlane.document.cut import cut
from grantlane.document.model import Document
from grantlane.document.text import Malformed, TooDeep, admit, compact
from grantlane.game.model import Limits

# A file may be pretty-printed, and the server's limit counts no white space.
_INDENT_FACTOR = 4


class BadSave(Exception):
    def __init__(self, file: Path, cause: str) -> None:
        super().__init__(safe(f"{file}: {cause}"))


def read_save(file: Path, save_bytes: int = Limits.save_bytes) -> Document:
    """Raises BadSave. A save somewhat over `save_bytes` is still read, so that it can be measured."""
    text = _read_text(file, _INDENT_FACTOR * max(save_bytes, Limits.save_bytes))
    if not text.strip():
        raise BadSave(file, "is empty")
    try:
        shielded = compact(admit(text.encode()))
        if not shielded.startswith(b"{"):
            raise BadSave(file, f"holds {kind_of(shielded)}, and a save must be a JSON object")
        return cut(shielded, {}, Document.empty())
    except TooDeep as error:
        raise BadSave(file, f"is too deep: {error}") from None
    except Malformed as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        hint = "" if "{" in text else "; if the game packs its exports, unpack this first"
        raise BadSave(file, f"is not JSON: {cause}{hint}") from None


def _read_text(file: Path, most: int) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(most + 1)
        if len(data) > most:
            raise BadSave(file, f"is too large: over {most:,} bytes")
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadSave(file, f"is not UTF-8 (byte {error.start}); save it with the encoding UTF-8") from None
    except FileNotFoundError:
        raise BadSave(file, "there is no such file") from None
    except OSError as error:
        raise BadSave(file, f"cannot be read: {error.strerror}") from None
