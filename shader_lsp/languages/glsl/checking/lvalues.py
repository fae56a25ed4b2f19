"""L-values: the variable that `a.b[i].x` is a part of, and whether it may be written or read."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import MODES, Context
from shader_lsp.languages.glsl.types.implicit_sizes import sizing_of_variable
from shader_lsp.languages.glsl.types.traits import is_handle
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import ERROR, Member, Numeric, Struct, contains, innermost
from shader_lsp.source import codes
from shader_lsp.source.problems import Note

_Part = tree.Swizzle | tree.Index | tree.Field


def path_of(expression: Expression) -> list[Expression]:
    """The expression, and each that it is a part of, ending with the whole."""
    path = [expression]
    while isinstance(part := path[-1], _Part):
        path.append(part.operand)
    return path


def variable_in(expression: Expression) -> Variable | None:
    whole = path_of(expression)[-1]
    return whole.variable if isinstance(whole, tree.Name) else None


def member_in(expression: Expression) -> Member | None:
    if isinstance(expression, tree.Field) and isinstance(expression.operand.type, Struct):
        return expression.operand.type.members[expression.index]
    return None


def qualifiers_of(expression: Expression) -> Qualifiers | None:
    """Those of the block member or, failing that, of the variable."""
    for part in path_of(expression):
        if isinstance(part, tree.Name):
            return part.variable.qualifiers
        if isinstance(part, tree.Field) and isinstance(block := part.operand.type, Struct) and block.is_block:
            return block.members[part.index].qualifiers
    return None


def storage_of(expression: Expression) -> Storage | None:
    whole = path_of(expression)[-1]
    if isinstance(whole, tree.Dereference):
        return Storage.BUFFER
    return whole.variable.qualifiers.storage if isinstance(whole, tree.Name) else None


_READ_ONLY = {Storage.CONSTANT: "constant", Storage.UNIFORM: "uniform", Storage.INPUT: "input"}


def check_writable(context: Context, target: Expression, action: str = "assign to") -> None:
    path = path_of(target)
    member: Member | None = None
    for node in path:
        if isinstance(node, tree.Swizzle) and len(set(node.indices)) < len(node.indices):
            context.report(codes.NOT_ASSIGNABLE, node, f"cannot {action} a swizzle that repeats a component")
            return
        member = member_in(node) or member
        if member and "readonly" in member.qualifiers.flags:
            notes = [Note("declared here", member.span)] if member.span else []
            context.report(codes.NOT_ASSIGNABLE, target, f"cannot {action} readonly '{member.name}'", *notes)
            return
    whole = path[-1]
    if isinstance(whole, tree.Name):
        if kind := _read_only_kind(context, whole.variable, target):
            named = whole.variable if whole.variable.name or member is None else member
            notes = [Note("declared here", named.span)] if named.span else declared_here(whole.variable)
            context.report(codes.NOT_ASSIGNABLE, target, f"cannot {action} {kind} '{named.name}'", *notes)
        elif context.stage is Stage.TESS_CONTROL and len(path) > 1 and isinstance(path[-2], tree.Index):
            _check_own_vertex(context, whole.variable, path[-2].index)
    elif whole.type is not ERROR and not isinstance(whole, tree.Dereference):
        context.report(codes.NOT_ASSIGNABLE, target, f"cannot {action} this: it is a value, not a variable")


def _read_only_kind(context: Context, variable: Variable, target: Expression) -> str | None:
    qualifiers, storage = variable.qualifiers, variable.qualifiers.storage
    if "const" in qualifiers.flags:
        return "constant"
    if storage in _READ_ONLY:
        return _READ_ONLY[storage]
    if storage is Storage.HIT_ATTRIBUTE and context.stage not in (None, Stage.INTERSECTION):
        return "hit attribute"
    if storage is Storage.TASK_PAYLOAD and context.stage is Stage.MESH:
        return "task payload"
    if storage is Storage.BUFFER and any(key.startswith("shaderrecord") for key in qualifiers.layout):
        return "shader record"
    if (
        variable.name == "gl_FragDepth"
        and context.version.is_es
        and "early_fragment_tests" in context.layout_state(MODES)
    ):
        return "the already tested"
    if (
        not isinstance(target.type, Numeric)
        and contains(target.type, is_handle)
        and not context.has_extension("ARB_bindless_texture")
    ):
        return context.printer.type(innermost(target.type))
    return None


def _check_own_vertex(context: Context, variable: Variable, index: Expression) -> None:
    if sizing_of_variable(context, variable) != "vertices" or index.type is ERROR:
        return
    if not (isinstance(index, tree.Name) and index.variable.name == "gl_InvocationID"):
        message = "an invocation can write only to its own vertex: the index must be 'gl_InvocationID'"
        context.report(codes.NOT_ASSIGNABLE, index, message)


def note_not_read(context: Context, expression: Expression) -> None:
    if context.unwritten:
        for part in path_of(expression):
            if isinstance(part, tree.Field):
                context.unwritten.pop(part, None)


def report_reads(context: Context) -> None:
    """At the end of an item, the uses of `writeonly` members that are left are reads."""
    for use, member in context.unwritten.items():
        notes = [Note("declared here", member.span)] if member.span else []
        context.report(glsl_codes.NOT_READABLE, use, f"cannot read writeonly '{member.name}'", *notes)
