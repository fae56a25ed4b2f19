"""A refactoring as it is offered: its title at once, and its edits when they are wanted."""

from collections.abc import Callable
from typing import NamedTuple

from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.speculative_edits import Replacement, Steps

# Editors sort actions by these, and bind keys to them.
QUICK_FIX, REWRITE = "quickfix", "refactor.rewrite"
EXTRACT_VARIABLE, EXTRACT_FUNCTION = "refactor.extract.variable", "refactor.extract.function"
INLINE_VARIABLE = "refactor.inline.variable"


class Offer(NamedTuple):
    title: str
    kind: str
    verb: str  # for "Cannot ...", if it is refused
    edits: Callable[[Readers], Steps[list[Replacement]]]  # raises RefusalError
    refusal: str = ""  # a reason that is known already
    warning: str = ""  # to confirm with the edits
