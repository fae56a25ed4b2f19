"""Each lint's entry in docs/lints.md, and the link to it."""

from functools import cache
from inspect import cleandoc
from pathlib import Path

from shader_lsp.lints.runner import LINTS

BY_CODE = {lint.code.name: lint for lint in LINTS}

# A wheel has the page in this folder, a checkout among its docs.
_SHIPPED = Path(__file__).resolve().with_name("lints.md")
PAGE = _SHIPPED if _SHIPPED.is_file() else _SHIPPED.parents[2] / "docs" / "lints.md"


def heading(code: str) -> str:
    return f"## {code}"


def entry(code: str) -> str:
    """In Markdown."""
    lint = BY_CODE[code]
    default = lint.code.severity if lint.is_default else "off"
    return f"{cleandoc(lint.doc or lint.code.summary)}\n\nBy default: {default}."


@cache
def link(code: str) -> str | None:
    """Editors open the page as text, so the link names the entry's line."""
    lines = PAGE.read_text("utf-8").splitlines() if code in BY_CODE and PAGE.is_file() else []
    return f"{PAGE.as_uri()}#L{lines.index(heading(code)) + 1}" if heading(code) in lines else None
