"""What several of the account's doors take and give."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from grantlane.core.accounts.logins import Kind, normalised
from grantlane.platform.web.fields import SECRET

Secret = Annotated[str, Meta(min_length=1, max_length=256), SECRET]
NewPassword = Annotated[str, Meta(min_length=8, max_length=256), SECRET]
DeviceId = Annotated[str, Meta(min_length=1, max_length=256, pattern=r"^[^\x00]*$"), SECRET]
Email = Annotated[str, Meta(min_length=3, max_length=254), SECRET]


class DeviceLogin(Struct):
    device_id: DeviceId


class _Email(Struct):
    email: Email

    def __post_init__(self) -> None:
        email = normalised("email", self.email)
        name, _, domain = email.partition("@")
        if not (name and domain and email.isprintable()) or "@" in domain or " " in email:
            raise ValueError("`email` must be an address such as ada@example.com")


class EmailLogin(_Email):
    password: Secret


class NewEmailLogin(_Email):
    password: NewPassword


class SteamLogin(Struct):
    """`ticket` is what GetAuthTicketForWebApi gave, in hex."""

    ticket: Annotated[str, Meta(min_length=2, max_length=8192, pattern=r"^[0-9A-Fa-f]*(?!\n)$"), SECRET]


class JwtLogin(Struct):
    jwt: Annotated[str, Meta(min_length=1, max_length=16_384), SECRET]


class Owner(Struct, kw_only=True):
    """An account that has a password must send it, or else its recovery code."""

    password: Secret | None = None
    recovery_code: Secret | None = None


class RealmInfo(Struct):
    realm: str
    ver: int
    generation: int
    saved_at: datetime | None
    bytes: int


class Logins(Struct):
    """The kinds of login that the account has now."""

    logins: list[Kind]


class RecoveryCode(Struct):
    recovery_code: str


class Done(Struct):
    ok: bool = True
