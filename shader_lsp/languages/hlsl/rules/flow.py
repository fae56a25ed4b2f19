"""Whether a function can end without a `return`, as DXC sees it."""

from shader_lsp.languages.hlsl.types.entities import Enumeration
from shader_lsp.semantics.flow.exits import Exits, has_default
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable


def can_reach_end(body: tree.Statement) -> bool:
    return Exits(folds_conditions=True, is_exhaustive=_is_exhaustive).goes_on(body)


def _is_exhaustive(switch: tree.Switch) -> bool:
    if has_default(switch):
        return True
    selector = switch.selector
    type_ = selector.operand.type if isinstance(selector, tree.Convert) else selector.type
    if not isinstance(type_, Enumeration):
        return False
    labels = {label.constant for case in switch.cases for label in case.labels}
    return all(each.value in labels for each in type_.scope.values() if isinstance(each, Variable))
