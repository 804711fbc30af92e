"""The one way to say no. Worker processes raise it too, so this module stays quick to import."""

from starlette.exceptions import HTTPException


class Refusal(HTTPException):
    """Becomes the answer {"detail": message, "field": field}."""

    def __init__(self, status: int, message: str, field: str | None = None) -> None:
        super().__init__(status, message)
        self.field = field

    def __reduce__(self) -> tuple[type["Refusal"], tuple[int, str, str | None]]:
        return Refusal, (self.status_code, self.detail, self.field)
