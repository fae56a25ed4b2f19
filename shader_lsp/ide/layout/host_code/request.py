"""What host code is made from, and the choices that shape it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from shader_lsp.ide.hover.doc_comments import doc_comment
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.symbols import Block, Symbol


class HostCodeError(Exception):
    """The message is for the user."""


@dataclass(frozen=True, slots=True)
class Source:
    """A shader, and those of its blocks that are wanted. `why_not_expressible` must find no fault with them."""

    analysis: Analysis
    blocks: Sequence[Block]
    is_whole: bool = True  # False if the blocks were picked by name: nothing else then gets constants

    def doc(self, symbol: Symbol) -> str:
        place = self.analysis.declaration_of(symbol)
        return doc_comment(self.analysis, place) if place else ""


@dataclass(frozen=True, slots=True)
class Choices:
    libraries: Sequence[str] = ()
    namespace: tuple[str, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # the host's, by "Struct" or "Struct.member"
    member_case: str = ""
    # Types that share a name all get a suffix, so that a new shader cannot give a name in use another meaning.
    renames_every_clash: bool = False
