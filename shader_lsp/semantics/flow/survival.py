"""Whether arithmetic on an unset value would outlive an optimizer. In doubt it would not."""

from shader_lsp.semantics.flow.assignments import UnsetRead
from shader_lsp.semantics.flow.components import place_of, root_of
from shader_lsp.semantics.flow.exits import NEXT, Exits
from shader_lsp.semantics.flow.loops import changes_in, counter_of, variable_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Numeric

_ARITHMETIC = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY)


def is_computed_into_result(definition: tree.FunctionDefinition, read: UnsetRead) -> bool:
    """For an entry point: follows the value through the statements that always run, as far as the `return`."""
    place = place_of(read.node)
    type_ = read.node.type
    if not place or place.mask != read.mask or not isinstance(type_, Numeric) or not type_.scalar.is_float:
        return False
    return _Trail(read.node, {variable for _, variable in changes_in(definition)}).follow(definition.body)


class _Trail:
    def __init__(self, source: Expression, changed: set[Variable]) -> None:
        self._source, self._changed = source, changed
        self._holders: set[Variable] = set()
        self._exits = Exits(folds_conditions=True)

    def follow(self, body: tree.Compound) -> bool:
        pending = body.statements[::-1]
        while pending:
            statement = pending.pop()
            if isinstance(statement, tree.Jump):
                return statement.result is not None and self._carries(statement.result)
            if isinstance(statement, tree.Compound):
                pending += statement.statements[::-1]
            elif self._exits.of(statement) != NEXT:
                return False
            elif isinstance(statement, tree.Loop) and self._runs_through(statement):
                pending.append(statement.body)
            else:
                self._step(statement)
        return False

    def _runs_through(self, loop: tree.Loop) -> bool:
        counter = counter_of(loop)
        return bool(counter and counter.is_entered) and self._exits.of(loop.body) == NEXT

    def _step(self, statement: tree.Statement) -> None:
        holder, node = None, statement.expression if isinstance(statement, tree.Evaluate) else None
        if isinstance(statement, tree.Declare) and statement.initializer and self._carries(statement.initializer):
            holder = statement.variable
        elif isinstance(node, tree.Assign) and isinstance(root := root_of(node.target), tree.Name):
            carries = (
                self._carries(node.source) if node.op is None else self._combines(node.op, node.target, node.source)
            )
            holder = root.variable if carries else None
        self._holders -= {variable for _, variable in changes_in(statement)}
        self._holders |= {holder} if holder else set()

    def _carries(self, node: Expression) -> bool:
        if isinstance(node, tree.Binary):
            return self._combines(node.op, node.left, node.right)
        if isinstance(node, tree.Construct | tree.Flatten | tree.Convert) and isinstance(node.type, Numeric):
            sizes = [each.type.components if isinstance(each.type, Numeric) else 99 for each in node.children()]
            return sum(sizes) <= node.type.components and any(map(self._carries, node.children()))
        return isinstance(node, tree.Name) and node.variable in self._holders

    def _combines(self, op: Op, left: Expression, right: Expression) -> bool:
        if op not in _ARITHMETIC and op is not Op.DIVIDE:
            return False
        for one, other in ((left, right), (right, left)):
            if self._is_source(one) and op in _ARITHMETIC:
                return self._is_unknown(other)
            if self._carries(one):
                is_factor = isinstance(other.constant, int | float) and other.constant != 0
                return is_factor or (self._is_unknown(other) and variable_of(other) is not variable_of(one))
        return False

    def _is_source(self, node: Expression) -> bool:
        while isinstance(node, tree.Construct | tree.Flatten) and len(node.operands) == 1:
            node = node.operands[0]
        return node is self._source

    def _is_unknown(self, node: Expression) -> bool:
        """Straight from an input or a resource, so that nothing folds it."""
        while isinstance(node, tree.Call) and node.function.operation.startswith(("texture", "texel")):
            node = node.operands[0]
        root = root_of(node)
        if root is not node and isinstance(root, tree.Call):
            return self._is_unknown(root)
        storages = (Storage.IN_PARAMETER, Storage.UNIFORM)
        return (
            isinstance(root, tree.Name)
            and root.variable.qualifiers.storage in storages
            and root.variable not in self._changed
        )
