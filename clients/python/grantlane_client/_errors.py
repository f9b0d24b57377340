from typing import Any


class GrantlaneError(Exception):
    """A refusal by the server, or a failure in the client. Branch on `code`; `message` is for people."""

    def __init__(
        self, code: str, message: str, status: int = 0, problem: dict[str, Any] | None = None
    ) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message
        # 0 if the server did not answer.
        self.status = status
        # The server's whole answer, with fields such as `needed` or `ready_at`.
        self.problem = problem or {}

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def failure(code: str, what: str, cause: Exception) -> GrantlaneError:
    error = GrantlaneError(code, f"{what}: {cause!r}")
    error.__cause__ = cause
    return error


def is_passing(error: GrantlaneError) -> bool:
    """Whether the same request is likely to work later."""
    return (
        error.code in ("offline", "account_changed", "loading") or error.status == 429 or error.status >= 500
    )


def is_verdict(error: GrantlaneError) -> bool:
    """Whether the server judged the write itself. Only then is it known that no earlier try has landed."""
    is_about_the_write = error.status in (400, 403, 404, 409, 413, 422)
    return is_about_the_write and error.code not in ("offline", "banned", "stale_epoch")
