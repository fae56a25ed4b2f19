"""The typed tree as text, in the shape of `glslang -i`. It prints for a file with errors too."""

from collections.abc import Sequence
from pathlib import PurePath

from shader_lsp.ide.diagnostics.collect import diagnostics
from shader_lsp.ide.layout.table import block_layout, variable_layouts
from shader_lsp.ide.views import tree_words as words
from shader_lsp.ide.views.listing import Listing
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import Layout
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Phase, Variable
from shader_lsp.semantics.model.tree import Expression, Op, TreeNode
from shader_lsp.semantics.model.types import INT, UINT, Numeric, Struct, Type, innermost, is_error
from shader_lsp.semantics.model.values import Value, typed_components
from shader_lsp.source.codes import INCLUDE_ERROR
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.spans import Anchor, Span
from shader_lsp.source.text import Location, is_within

_PRECISIONS = ("", "lowp", "mediump", "highp")
_DEEPEST_INDENT = 200


def tree_view(analysis: Analysis, shown: Sequence[Diagnostic] | None = None) -> Listing:
    """`shown` are the diagnostics of the whole translation unit; by default, as no settings would change them."""
    if shown is None:
        shown = diagnostics(analysis.focused_on(analysis.unit.root.path) or analysis)
    errors = [each for each in shown if each.severity is Severity.ERROR]
    # A header's errors are listed themselves, so their summary on the `#include` line is left out.
    summed_up = [each.included_at for each in errors if each.included_at]
    listed = [each for each in errors if each.code != INCLUDE_ERROR.name or each.location not in summed_up]
    return _Printer(analysis, listed).run()


def _one_line(message: str) -> str:
    return " ".join(message.split())


class _Printer:
    def __init__(self, analysis: Analysis, errors: list[Diagnostic]) -> None:
        self.analysis = analysis
        self.printer = analysis.language.printer
        self.listing = Listing()
        self.anchor = Anchor()
        self.file_numbers = {analysis.file.path: 0}
        self.layouts = variable_layouts(analysis.blocks)
        self.anonymous: dict[Variable, str] = {}
        self.precisions: dict[Expression, str] = {}
        self.errors = errors
        self.errors_by_line: dict[tuple[str, int], list[Diagnostic]] = {}
        for error in self.errors:
            self.errors_by_line.setdefault((error.location.file.path, error.location.line), []).append(error)

    def run(self) -> Listing:
        module = self.analysis.module
        for error in self.errors:
            where = f"{PurePath(error.location.file.path).name}:{error.location.line + 1}"
            self.listing.add(f"ERROR: {where}: {_one_line(error.message)}", error.location)
        modes = (mode for entry in module.entry_points for mode in entry.modes.items())
        for line in (*module.heading, *(name if value is None else f"{name} = {value}" for name, value in modes)):
            self.listing.add(line)
        self.line(0, None, "Sequence")
        linked = []
        for checked in module.items:
            self.anchor = checked.item.anchor
            for node in checked.nodes:
                self.statement(1, node)
                if isinstance(node, tree.Declare):
                    linked.append((self.locate(node), node.variable))
        self.line(1, None, "Linker Objects")
        for place, variable in linked:
            self.variable(2, place, variable, variable.type)
        for path, number in list(self.file_numbers.items())[1:]:
            self.listing.add(f"File {number} is {path}")
        return self.listing

    def locate(self, node: TreeNode) -> Location | None:
        return self.analysis.unit.locate(Span(self.anchor, node.start, node.end))

    def line(self, depth: int, place: Location | None, text: str) -> None:
        label = "0:?"
        if place:
            label = f"{self.file_numbers.setdefault(place.file.path, len(self.file_numbers))}:{place.line + 1}"
        self.listing.add(f"{label:<6} {'  ' * min(depth, _DEEPEST_INDENT)}{text}", place)

    def labelled(self, depth: int, place: Location | None, label: str, node: TreeNode) -> None:
        self.line(depth, place, label)
        if isinstance(node, Expression):
            self.expression(depth, node)
        else:
            self.statement(depth, node)

    def statement(self, depth: int, node: TreeNode) -> None:
        place = self.locate(node)
        match node:
            case tree.FunctionDefinition():
                self.function(depth, place, node)
            case tree.Evaluate():
                self.expression(depth, node.expression)
            case tree.Declare(initializer=Expression() as value) if node.variable.phase is Phase.RUNTIME:
                self.line(depth, place, "Sequence")
                result = words.type_words(node.variable.type, node.variable.qualifiers.precision, self.printer)
                self.line(depth + 1, place, f"move second child to first child ( temp {result})")
                self.variable(depth + 2, place, node.variable, node.variable.type)
                self.expression(depth + 2, value)
            case tree.Compound() if node.statements:
                self.line(depth, place, "Sequence")
                for child in node.statements:
                    self.statement(depth + 1, child)
            case tree.If():
                self.selection(depth, place, " temp void", node.condition, node.then, node.otherwise)
            case tree.Loop():
                self.loop(depth, place, node)
            case tree.Switch():
                self.switch(depth, place, node)
            case tree.Jump():
                self.line(depth, place, f"Branch: {node.kind.value}{' with expression' if node.result else ''}")
                if node.result:
                    self.expression(depth + 1, node.result)

    def function(self, depth: int, place: Location | None, node: tree.FunctionDefinition) -> None:
        self.line(depth, place, f"Function Definition: {self.signature(node.function)}")
        self.line(depth + 1, place, "Function Parameters:")
        for parameter in node.parameters:
            self.variable(depth + 2, self.analysis.declaration_of(parameter) or place, parameter, parameter.type)
        self.statement(depth + 1, node.body)

    def signature(self, function: Function) -> str:
        parameters = "".join(f"{self.printer.type(parameter.type)};" for parameter in function.parameters)
        precision = function.result_qualifiers.precision if function.result_qualifiers else ""
        return f"{function.name}({parameters} ( global {words.type_words(function.result, precision, self.printer)})"

    def selection(
        self, depth: int, place: Location | None, type_: str, condition: Expression, *branches: TreeNode | None
    ) -> None:
        self.line(depth, place, f"Test condition and select ({type_})")
        self.labelled(depth + 1, place, "Condition", condition)
        for label, branch in zip(("true case", "false case"), branches, strict=True):
            if branch:
                self.labelled(depth + 1, self.locate(branch), label, branch)

    def loop(self, depth: int, place: Location | None, node: tree.Loop) -> None:
        if node.initializer:
            self.line(depth, place, "Sequence")
            depth += 1
            self.statement(depth, node.initializer)
        self.line(depth, place, f"Loop with condition {'not ' if node.repeat else ''}tested first")
        conditions = [each for each in (node.condition, node.repeat) if each]
        for condition in conditions:
            self.labelled(depth + 1, self.locate(condition), "Loop Condition", condition)
        if not conditions:
            self.line(depth + 1, place, "No loop condition")
        self.labelled(depth + 1, place, "Loop Body", node.body)
        if node.continuing:
            self.labelled(depth + 1, self.locate(node.continuing), "Loop Terminal Expression", node.continuing)

    def switch(self, depth: int, place: Location | None, node: tree.Switch) -> None:
        self.line(depth, place, "switch")
        self.line(depth, place, "condition")
        self.expression(depth + 1, node.selector)
        self.line(depth, place, "body")
        self.line(depth + 1, place, "Sequence")
        for case in node.cases:
            for label in case.labels:
                self.line(depth + 2, self.locate(label), "case:  with expression")
                self.expression(depth + 3, label)
            if case.is_default:
                self.line(depth + 2, self.locate(case), "default:")
            self.statement(depth + 2, tree.Compound(case.start, case.end, case.statements))

    def variable(self, depth: int, place: Location | None, variable: Variable, type_: Type) -> None:
        qualifiers = variable.qualifiers
        name = variable.name or self.anonymous.setdefault(variable, f"anon@{len(self.anonymous)}")
        special = " specialization-constant" if variable.phase is Phase.SPECIALIZED else ""
        layout = self.layouts.get(variable) if isinstance(innermost(type_), Struct) else None
        type_words = words.type_words(type_, qualifiers.precision, self.printer, layout)
        builtin = f" {qualifiers.builtin}" if qualifiers.builtin else ""
        self.line(depth, place, f"'{name}' ({special}{words.qualifier_words(qualifiers)} {type_words}{builtin})")
        if variable.value is not None and not is_error(type_):
            self.numbers(depth + 1, place, type_, variable.value)

    def numbers(self, depth: int, place: Location | None, type_: Type, value: Value) -> None:
        for scalar, number in typed_components(type_, value):
            self.line(depth, place, words.number_words(scalar, number))

    def constant(self, depth: int, place: Location | None, type_: Type, value: Value) -> None:
        self.line(depth, place, "Constant:")
        self.numbers(depth + 1, place, type_, value)

    def expression(self, depth: int, node: Expression) -> None:
        place = self.locate(node)
        if node.constant is not None and not is_error(node.type):
            self.constant(depth, place, node.type, node.constant)
        elif isinstance(node, tree.Name):
            self.variable(depth, place, node.variable, node.type)
        elif isinstance(node, tree.Conditional):
            self.selection(depth, place, self.full_type(node), *node.operands)
        else:
            self.line(depth, place, self.heading(node))
            for child in node.children():
                self.expression(depth + 1, child)
            self.selectors(depth + 1, place, node)

    def selectors(self, depth: int, place: Location | None, node: Expression) -> None:
        """What glslang has as constant children, and we as fields of the node."""
        if isinstance(node, tree.Field):
            self.constant(depth, place, INT if node.operand.end > node.operand.start else UINT, node.index)
        elif isinstance(node, tree.Swizzle):
            if len(node.indices) > 1:
                self.line(depth, place, "Sequence")
            for index in node.indices:
                self.constant(depth + (len(node.indices) > 1), place, INT, index)

    def heading(self, node: Expression) -> str:
        if isinstance(node, tree.Call) and not node.function.operation:
            return f"Function Call: {self.signature(node.function)}"
        if isinstance(node, tree.StringLiteral):
            return f"Constant: {node.text}"
        heading = f"{self.action(node)} ({self.full_type(node)})"
        if isinstance(node, tree.Invalid) and (error := self.error_of(node)):
            return f"{heading}: {_one_line(error.message)}"
        return heading

    def error_of(self, node: tree.Invalid) -> Diagnostic | None:
        """The one that lies in the node, but in no wrong part of it. None if it only passes an error on."""
        if (place := self.locate(node)) is None:
            return None
        parts = [self.locate(each) for each in node.children() if is_error(each.type)]
        for line in range(place.line, place.file.line_of(place.end) + 1):
            for error in self.errors_by_line.get((place.file.path, line), ()):
                if is_within(error.location, place) and not any(is_within(error.location, each) for each in parts):
                    return error
        return None

    def action(self, node: Expression) -> str:
        match node:
            case tree.Unary() | tree.Binary():
                return words.operator_words(node)
            case tree.Assign():
                return words.assignment_words(node)
            case tree.Increment():
                return f"{'Pre' if node.is_prefix else 'Post'}-{'Increment' if node.op is Op.ADD else 'Decrement'}"
            case tree.Convert():
                return f"Convert {self.base_name(node.operand.type)} to {self.base_name(node.type)}"
            case tree.Construct() | tree.Flatten():
                element = innermost(node.type)
                return f"Construct {'structure' if isinstance(element, Struct) else self.printer.type(element)}"
            case tree.Swizzle():
                return "vector swizzle" if len(node.indices) > 1 else "direct index"
            case tree.Field(operand=Expression(type=Struct() as struct)):
                return f"{struct.members[node.index].name}: direct index for structure"
            case tree.Index():
                return "indirect index" if node.index.constant is None else "direct index"
            case tree.Call():
                return words.BUILTINS.get(node.function.operation, node.function.name)
            case tree.Length():
                return "array length"
            case tree.AddressOf():
                return "address of"
            case tree.Invalid():
                return "ERROR"
        return type(node).__name__

    def base_name(self, type_: Type) -> str:
        return words.scalar_words(type_.scalar) if isinstance(type_, Numeric) else self.printer.type(type_)

    def full_type(self, node: Expression) -> str:
        qualifiers = " global" if isinstance(node, tree.Call) else " temp"
        if node.phase is Phase.SPECIALIZED:
            qualifiers = f" specialization-constant {Storage.CONSTANT.value}"
        if isinstance(node, tree.Field) and isinstance(struct := node.operand.type, Struct):
            around = self.layout(node.operand)
            offset = around.members[node.index].offset if around else None
            qualifiers = words.qualifier_words(struct.members[node.index].qualifiers, offset)
        return f"{qualifiers} {words.type_words(node.type, self.precision(node), self.printer, self.layout(node))}"

    def layout(self, node: Expression) -> Layout | None:
        """Of a struct, or an array of them, that lies in a block."""
        if not isinstance(innermost(node.type), Struct):
            return None
        if isinstance(node, tree.Name):
            return self.layouts.get(node.variable)
        if isinstance(node, tree.Dereference):
            return next((block_layout(block) for block in self.analysis.blocks if block.struct is node.type), None)
        around = self.layout(node.operand) if isinstance(node, tree.Field | tree.Index) else None
        return around.members[node.index].layout if around and isinstance(node, tree.Field) else around

    def precision(self, node: Expression) -> str:
        """An operation has the highest precision among its operands."""
        if isinstance(node, tree.Name):
            return node.variable.qualifiers.precision
        if isinstance(node, tree.Field) and isinstance(node.operand.type, Struct):
            return node.operand.type.members[node.index].qualifiers.precision
        if isinstance(node, tree.Call) and node.function.result_qualifiers:
            return node.function.result_qualifiers.precision
        if node not in self.precisions:
            children = node.children()[: 1 if isinstance(node, tree.Assign | tree.Index) else None]
            self.precisions[node] = max([self.precision(child) for child in children] or [""], key=_PRECISIONS.index)
        return self.precisions[node] if isinstance(innermost(node.type), Numeric) else ""
