"""Why a text is not formatted."""


class FormatError(Exception):
    """The message is for the user."""


class UnsafeResultError(Exception):
    """Formatting would change a token, a comment or a directive."""

    def __init__(self, offset: int) -> None:
        self.offset = offset
