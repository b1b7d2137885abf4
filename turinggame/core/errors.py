"""One family of errors. Each has a stable code for programs and a sentence for people."""


class GameError(Exception):
    code = "error"
    status = 500

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code


class Invalid(GameError):
    code = "invalid"
    status = 400


class Forbidden(GameError):
    code = "forbidden"
    status = 403


class NotFound(GameError):
    code = "not_found"
    status = 404


class Conflict(GameError):
    code = "conflict"
    status = 409


class TooFast(GameError):
    code = "too_fast"
    status = 429


class Unavailable(GameError):
    code = "unavailable"
    status = 503


class SetupError(GameError):
    """Something that the operator must mend. A command prints it as one line and exits 2."""

    code = "setup"
