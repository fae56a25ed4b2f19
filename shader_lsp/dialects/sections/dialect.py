"""Each engine that has such sections compiles them as they are."""

from shader_lsp.dialects.dialect import Dialect

DIALECT = Dialect()
