"""Declarations of variables with their initializers, and those that set defaults, such as `precision highp float;`."""

from dataclasses import replace

from shader_lsp.languages.glsl.checking.blocks import declare_reference
from shader_lsp.languages.glsl.checking.constructors import aggregate, completed, part_count, part_of
from shader_lsp.languages.glsl.checking.context import Context, defaults_key
from shader_lsp.languages.glsl.checking.declared import Declared, Place, Written
from shader_lsp.languages.glsl.checking.expressions import check_expression
from shader_lsp.languages.glsl.checking.lvalues import storage_of
from shader_lsp.languages.glsl.checking.operators import require_array_value
from shader_lsp.languages.glsl.checking.qualifiers import override, read_qualifiers, resolve, unqualified
from shader_lsp.languages.glsl.checking.summary import Redeclaration
from shader_lsp.languages.glsl.rules import layouts, qualifier_words, redeclarations, resources
from shader_lsp.languages.glsl.rules.declaration import check_declared, check_global_name, check_new_name
from shader_lsp.languages.glsl.tables.words import layout_qualifiers
from shader_lsp.languages.glsl.types.conversions import coerce
from shader_lsp.languages.glsl.types.names import ATOMIC_COUNTER
from shader_lsp.languages.glsl.types.precisions import PRECISIONS, precision_key
from shader_lsp.languages.glsl.types.specifiers import check_type, declared_type
from shader_lsp.languages.glsl.types.traits import has_open_size
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase, Role, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    ERROR,
    FLOAT,
    INT,
    VOID,
    Array,
    Matrix,
    Scalar,
    Struct,
    Type,
    Vector,
    is_error,
    is_opaque,
)
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.syntax.nodes import ABSENT, NAME, Node

_FRAMEBUFFER_FETCH = ("GL_EXT_shader_framebuffer_fetch", "GL_EXT_shader_framebuffer_fetch_non_coherent")
_CONSTANT_OWNER = Key[str]("constant")  # for each `constant_id`, the name of the constant that has it
_LOCAL = Storage.LOCAL
_INITIALIZABLE = (Storage.LOCAL, Storage.PRIVATE, Storage.CONSTANT, Storage.UNIFORM, Storage.WORKGROUP)


def check_declaration(context: Context, qualifiers: Node, type_node: Node, declarators: Node) -> list[tree.Statement]:
    written = read_qualifiers(context, qualifiers)
    if declarators is ABSENT and type_node.kind == NAME and qualifiers is not ABSENT:
        if "buffer_reference" in written.layout:
            declare_reference(context, type_node)
            return []
        if written.storage is None and "const" not in written.flags and not written.precision:
            requalify(context, written, [type_node])
            return []
    base = check_type(context, type_node)
    storage = _storage(context, written)
    if not declarators.children:
        _check_nameless(
            context, Declared(Place.VARIABLE, Node(NAME, [], type_node.start, type_node.end), base, storage, written)
        )
    return [
        declare_variable(context, written, storage, declared_type(context, base, each), each.name, each.initializer)
        for each in declarators.children
    ]


def _check_nameless(context: Context, declared: Declared) -> None:
    qualifier_words.check_placement(context, declared)
    if declared.written.storage:  # else it only declares a type, and compilers ignore its layout
        layouts.check_placement(context, declared)
    if declared.type == ATOMIC_COUNTER:
        resources.check_binding(context, declared)


def _storage(context: Context, written: Written) -> Storage:
    word, is_local = written.storage_word, bool(context.scopes)
    if written.storage and (is_local or written.storage is Storage.INOUT_PARAMETER):
        what = "a local variable" if is_local else "a global variable"
        both = "inout" if written.storage is Storage.INOUT_PARAMETER else word.text
        if not is_local and context.version.since(None, None, *_FRAMEBUFFER_FETCH):
            return Storage.OUTPUT
        context.report(codes.INVALID_QUALIFIER, word, f"{what} cannot be '{both}'")
    elif written.storage:
        if "const" in written.flags:
            context.report(codes.INVALID_QUALIFIER, word, f"'{word.text}' cannot be combined with 'const'")
        elif word.text in ("in", "out"):
            context.require(word, "global-interface", word.text)
        return written.storage
    return Storage.CONSTANT if "const" in written.flags else Storage.LOCAL if is_local else Storage.PRIVATE


def declare_variable(
    context: Context, written: Written, storage: Storage, type_: Type, name: Node, initializer_node: Node
) -> tree.Declare:
    initializer = None
    if initializer_node is not ABSENT:
        initializer = check_initializer(context, initializer_node, type_, name.text)
        if has_open_size(type_):
            type_ = initializer.type
        storage = _check_initialized(context, storage, name, initializer)
    elif storage is Storage.CONSTANT:
        context.report(codes.MISSING_INITIALIZER, name, f"constant '{name.text}' needs a value")
    is_bare = storage is _LOCAL and not (written.places or written.layout or written.spirv)
    if is_bare and (plain := unqualified(context, type_, storage, name)):
        variable = Variable(name.text, type_, context.span(name), plain)
        check_new_name(context, name)
        context.declare(name, variable)
        context.add_reference(name, variable, Role.DEFINITION)
        return tree.Declare(name.start, (initializer or name).end, variable, initializer)
    declared = Declared(Place.VARIABLE, name, type_, storage, written, initializer is not None)
    check_declared(context, declared)
    variable = Variable(name.text, type_, context.span(name), resolve(context, declared))
    if storage is Storage.CONSTANT:
        variable.phase = initializer.phase if initializer else Phase.CONSTANT
        variable.value = initializer.value if initializer else None
    if "constant_id" in written.layout:
        _specialize(context, variable, declared.place_of("constant_id"))
    _bind(context, declared, variable)
    context.add_reference(name, variable, Role.DEFINITION)
    return tree.Declare(name.start, (initializer or name).end, variable, initializer)


def _check_initialized(context: Context, storage: Storage, name: Node, initializer: Expression) -> Storage:
    """Gives the storage, as a local `const` with a run-time value is only read-only."""
    is_empty_list = isinstance(initializer, tree.Construct) and not initializer.operands
    if storage not in _INITIALIZABLE or (storage is Storage.WORKGROUP and not is_empty_list):
        context.report(codes.INVALID_INITIALIZER, initializer, f"'{storage.value}' variables cannot have initializers")
    elif storage is Storage.UNIFORM:
        context.require(initializer, "uniform-initializer")
    require_array_value(context, initializer, initializer.type, "initializing")
    if initializer.phase is not Phase.RUNTIME:
        return storage
    if storage is Storage.CONSTANT and context.scopes:
        if context.allows("runtime-constant"):
            return Storage.LOCAL
    elif storage not in (Storage.CONSTANT, Storage.UNIFORM, Storage.PRIVATE) or (
        storage is Storage.PRIVATE and context.allows("runtime-global")
    ):
        return storage
    context.report(codes.NOT_CONSTANT, initializer, f"the value of '{name.text}' must be a constant expression")
    initializer.phase = Phase.CONSTANT  # reported here, not again wherever the constant is used
    return storage


def _specialize(context: Context, variable: Variable, where: Node) -> None:
    key = _CONSTANT_OWNER.of(variable.qualifiers.layout["constant_id"])
    if not isinstance(variable.type, Scalar):
        if not is_error(variable.type):
            context.report(codes.INVALID_QUALIFIER, where, "'constant_id' is only for constant scalars")
        return
    if owner := context.environment.state(key):
        context.report(codes.INVALID_QUALIFIER, where, f"this 'constant_id' is already that of '{owner}'")
    context.environment.set_state(key, variable.name)
    variable.phase = Phase.SPECIALIZED


def _bind(context: Context, declared: Declared, variable: Variable) -> None:
    """A built-in may be declared again to add qualifiers or a size, and an unsized array to give its size."""
    name = declared.name
    earlier = context.lookup_innermost(name.text)
    may_redeclare = declared.is_builtin and not context.scopes and not declared.written.spirv
    if built_in := context.builtin_variable(name.text) if may_redeclare else None:
        variable.qualifiers = replace(variable.qualifiers, builtin=built_in.qualifiers.builtin)
        if not redeclarations.check_variable(context, declared, built_in, earlier):
            return
    else:
        check_new_name(context, name)
        check_global_name(context, name)
        if not (isinstance(earlier, Variable) and _gives_size(earlier.type, variable.type)):
            context.declare(name, variable)
            return
    context.bind(name.text, variable)
    if isinstance(variable.type, Array) and variable.type.length and not context.scopes:
        context.summary.redeclarations.append(Redeclaration((name.text,), context.span(name), variable.type.length))


def _gives_size(earlier: Type, later: Type) -> bool:
    return isinstance(later, Array) and earlier == Array(later.element, None)


def check_initializer(context: Context, node: Node, type_: Type, name: str) -> Expression:
    """The result's type is `type_` with its open array sizes filled in, or the error type."""
    if node.kind == "initializer_list" and node.children:
        context.require(node, "initializer-list")
    value = _value(context, node, type_)
    return coerce(context, value, completed(type_, value.type), f"'{name}'")


def _value(context: Context, node: Node, type_: Type) -> Expression:
    if node.kind != "initializer_list":
        return check_expression(context, node)
    if not node.children:
        if not context.require(node, "empty-initializer"):
            return context.invalid(node)
        return context.folded(tree.Construct(node.start, node.end, type_, []))
    is_composite = isinstance(type_, Array | Struct | Vector | Matrix)
    count = len(node.children) if isinstance(type_, Array) else part_count(type_) if is_composite else 0
    parts = [
        _value(context, child, part_of(type_, index)[0] if index < count else ERROR)
        for index, child in enumerate(node.children)
    ]
    if is_error(type_) or any(is_error(part.type) for part in parts[:count]):
        return context.invalid(node, *parts)
    if not is_composite:
        message = f"{context.quoted(type_)} cannot be initialized by a list"
        return context.reject(codes.INVALID_INITIALIZER, node, message, *parts)
    return aggregate(context, node, type_, parts)


def check_defaults(context: Context, node: Node) -> None:
    written = read_qualifiers(context, node.qualifiers)
    storage = written.storage or Storage.PRIVATE
    if context.scopes:
        context.report(codes.MISPLACED_STATEMENT, node, "default qualifiers can be set only outside functions")
        return
    check_declared(context, Declared(Place.DEFAULT, Node(NAME, [], node.start, node.end), VOID, storage, written))
    layout = dict(context.layout_state(defaults_key(storage)))
    for key, value in written.layout.items():
        if "mode" in layout_qualifiers()[key].tags:
            layouts.set_mode(context, storage, key, value, written.layout_places[key])
        elif key != "xfb_stride":
            override(layout, key, value)
            context.environment.set_state(defaults_key(storage), layout)


def check_precision(context: Context, node: Node) -> None:
    word, type_node = node.keyword, node.type
    type_ = check_type(context, type_node)
    if word.text and not context.require_keyword(word, word.text):
        return
    if word.text not in PRECISIONS:
        context.report(codes.INVALID_QUALIFIER, word, "'precision' needs 'lowp', 'mediump' or 'highp'")
    elif type_ not in (FLOAT, INT, ERROR) and not is_opaque(type_):
        message = f"a default precision is for 'float', 'int' or an opaque type, not {context.quoted(type_)}"
        context.report(codes.INVALID_TYPE, type_node, message)
    elif type_ == ATOMIC_COUNTER and word.text != "highp":
        context.report(codes.INVALID_QUALIFIER, word, "an atomic counter is always 'highp'")
    elif key := precision_key(type_):
        context.set_scoped_state(key, word.text)


def requalify(context: Context, written: Written, names: list[Node]) -> None:
    for token in written.tokens:
        if token.text not in ("invariant", "precise", "constant_id"):
            message = "only 'invariant' and 'precise' can be added to a variable that is already declared"
            context.report(codes.INVALID_QUALIFIER, token, message)
            break
    used = dict(context.summary.used)
    for name in names:
        value = check_expression(context, name)
        context.result.loose_expressions.append(value)
        context.result.added_flags.append((value, frozenset(written.flags)))
        if "invariant" in written.flags and (storage := storage_of(value)):
            only = Written(flags={"invariant"}, places={"invariant": written.places["invariant"]})
            qualifier_words.check_placement(context, Declared(Place.VARIABLE, name, value.type, storage, only))
            context.summary.redeclarations.append(Redeclaration((name.text,), context.span(name)))
    context.summary.used = used  # naming it here is no use
