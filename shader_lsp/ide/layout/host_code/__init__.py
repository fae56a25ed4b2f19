"""The host's side of a block: source code that lays its data out as the shader expects."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from shader_lsp.ide.layout.host_code import c_family, numpy_dtype, rust, typescript
from shader_lsp.ide.layout.host_code.records import why_not_expressible
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.type_printer import TypePrinter

__all__ = ["HOST_LANGUAGES", "why_not_expressible"]


class HostLanguage(NamedTuple):
    """`write` takes only blocks that `why_not_expressible` finds no fault with."""

    title: str
    suffix: str
    write: Callable[[Sequence[tuple[Block, TypePrinter]]], str]


HOST_LANGUAGES = {
    "c": HostLanguage("C", ".h", c_family.write_c),
    "cpp": HostLanguage("C++", ".hpp", c_family.write_cpp),
    "rust": HostLanguage("Rust", ".rs", rust.write),
    "numpy": HostLanguage("NumPy", ".py", numpy_dtype.write),
    "typescript": HostLanguage("TypeScript", ".ts", typescript.write),
}
