"""The lints that look at one expression, statement or declaration."""

from shader_lsp.lints.lint import Lint

LINTS: tuple[Lint, ...] = ()
