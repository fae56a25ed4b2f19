"""Why a text is not formatted."""


class FormatError(Exception):
    """The message is for the user."""


class UnsafeResultError(FormatError):
    def __init__(self, line: int) -> None:
        super().__init__(
            f"formatting would have changed the code near line {line + 1}; this is a fault in shader-lsp, "
            "not in the shader"
        )
