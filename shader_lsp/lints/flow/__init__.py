"""The lints that need the flow analysis."""

from shader_lsp.lints.lint import Lint

LINTS: tuple[Lint, ...] = ()
