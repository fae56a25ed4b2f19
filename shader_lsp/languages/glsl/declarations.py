"""Variables and constants, global and local."""

from dataclasses import replace

from shader_lsp.languages.glsl import defaults
from shader_lsp.languages.glsl.blocks import declare_reference
from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.declared import Declared, Place, Written
from shader_lsp.languages.glsl.initializers import check_initializer
from shader_lsp.languages.glsl.operators import require_array_value
from shader_lsp.languages.glsl.qualifiers import read_qualifiers, resolve
from shader_lsp.languages.glsl.rules import bindings, layout_places, qualifier_places, redeclarations
from shader_lsp.languages.glsl.rules.declaration import check_declared
from shader_lsp.languages.glsl.rules.names import check_global_name, check_new_name
from shader_lsp.languages.glsl.summary import Redeclaration
from shader_lsp.languages.glsl.type_names import ATOMIC_COUNTER
from shader_lsp.languages.glsl.type_specifiers import check_type, declared_type
from shader_lsp.languages.glsl.type_traits import has_open_size
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase, Role, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Array, Scalar, Type, is_error
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, NAME, Node

_FRAMEBUFFER_FETCH = ("GL_EXT_shader_framebuffer_fetch", "GL_EXT_shader_framebuffer_fetch_non_coherent")
_INITIALIZABLE = (Storage.LOCAL, Storage.PRIVATE, Storage.CONSTANT, Storage.UNIFORM, Storage.WORKGROUP)


def check_declaration(context: Context, qualifiers: Node, type_node: Node, declarators: Node) -> list[tree.Statement]:
    written = read_qualifiers(context, qualifiers)
    if declarators is ABSENT and type_node.kind == NAME and qualifiers is not ABSENT:
        if "buffer_reference" in written.layout:
            declare_reference(context, type_node)
            return []
        if written.storage is None and "const" not in written.flags and not written.precision:
            defaults.requalify(context, written, [type_node])
            return []
    base = check_type(context, type_node)
    storage = _storage(context, written)
    if not declarators.children:
        _check_nameless(
            context, Declared(Place.VARIABLE, Node(NAME, [], type_node.start, type_node.end), base, storage, written)
        )
    return [
        declare_variable(context, written, storage, declared_type(context, base, each), *each.children[::2])
        for each in declarators.children
    ]


def _check_nameless(context: Context, declared: Declared) -> None:
    qualifier_places.check_placement(context, declared)
    layout_places.check_placement(context, declared)
    if declared.type == ATOMIC_COUNTER:
        bindings.check_binding(context, declared)


def _storage(context: Context, written: Written) -> Storage:
    word, is_local = written.storage_word, bool(context.scopes)
    if written.storage and (is_local or written.storage is Storage.INOUT_PARAMETER):
        what = "a local variable" if is_local else "a global variable"
        both = "inout" if written.storage is Storage.INOUT_PARAMETER else word.text
        if not is_local and context.dialect.since(None, None, *_FRAMEBUFFER_FETCH):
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
    key = f"#constant {variable.qualifiers.layout['constant_id']}"
    if not isinstance(variable.type, Scalar):
        if not is_error(variable.type):
            context.report(codes.INVALID_QUALIFIER, where, "'constant_id' is only for constant scalars")
        return
    if owner := context.environment.get(key):
        context.report(codes.INVALID_QUALIFIER, where, f"this 'constant_id' is already that of '{owner}'")
    context.environment.set(key, variable.name)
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
