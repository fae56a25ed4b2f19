"""What a lint is, and what it is given."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.language import Language
from shader_lsp.semantics.model import tree
from shader_lsp.source.problems import Code, Problem, Reporter


class LintContext(Reporter):
    """One item with no errors. What is found here is kept with the item, so it must depend on nothing else."""

    def __init__(self, language: Language, checked: CheckedItem, text: str) -> None:
        super().__init__(checked.item.anchor)
        self.language = language
        self.checked = checked
        self.text = text  # the source, from where the item's offsets count


@dataclass(frozen=True, slots=True)
class Lint:
    code: Code
    # By the exact class of node. One walk of an item serves all lints.
    visitors: Mapping[type[tree.TreeNode], Callable[[LintContext, Any], None]] = field(default_factory=dict)
    # For what depends on other items. It runs on every keystroke, so it reads summaries, never a body.
    check_module: Callable[[Analysis], Iterable[Problem]] | None = None
    is_default: bool = True  # else it runs only if `severities` names it
