"""Variables and constants, global and local."""

from dataclasses import replace

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl import defaults
from shader_lsp.languages.glsl.blocks import declare_reference
from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.initializers import check_initializer
from shader_lsp.languages.glsl.qualifiers import Written, read_qualifiers
from shader_lsp.languages.glsl.type_specifiers import check_type, declared_type, has_open_size
from shader_lsp.semantics import tree
from shader_lsp.semantics.qualifiers import Storage
from shader_lsp.semantics.symbols import Phase, Role, Variable
from shader_lsp.semantics.tree import Expression
from shader_lsp.semantics.types import (
    ERROR,
    Array,
    Image,
    Sampler,
    Scalar,
    Type,
    contains,
    innermost,
    is_error,
    is_opaque,
)
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, NAME, Node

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
    if not declarators.children:
        return []
    storage = _storage(context, written)
    return [
        declare_variable(context, written, storage, declared_type(context, base, each), *each.children[::2])
        for each in declarators.children
    ]


def _storage(context: Context, written: Written) -> Storage:
    word, is_local = written.storage_word, bool(context.scopes)
    if written.storage and (is_local or written.storage is Storage.INOUT_PARAMETER):
        what = "a local variable" if is_local else "a global variable"
        both = "inout" if written.storage is Storage.INOUT_PARAMETER else word.text
        context.report(glsl_codes.INVALID_QUALIFIER, word, f"{what} cannot be '{both}'")
    elif written.storage:
        if "const" in written.flags:
            context.report(glsl_codes.INVALID_QUALIFIER, word, f"'{word.text}' cannot be combined with 'const'")
        elif word.text in ("in", "out"):
            context.require(word, f"'{word.text}' on a global variable", 130, 300)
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
    _check_type_suits(context, written, storage, type_, name)
    variable = Variable(name.text, type_, context.span(name), written.resolved(context, storage, type_, name))
    if storage is Storage.CONSTANT:
        variable.phase = initializer.phase if initializer else Phase.CONSTANT
        variable.value = initializer.value if initializer else None
    if "constant_id" in written.layout:
        _specialize(context, variable, written.places["constant_id"])
    _bind(context, name, variable)
    context.mention(name, variable, Role.DEFINITION)
    return tree.Declare(name.start, (initializer or name).end, variable, initializer)


def _check_initialized(context: Context, storage: Storage, name: Node, initializer: Expression) -> Storage:
    """Gives the storage, as a local `const` with a run-time value is only read-only."""
    is_empty_list = isinstance(initializer, tree.Construct) and not initializer.operands
    if storage not in _INITIALIZABLE or (storage is Storage.WORKGROUP and not is_empty_list):
        context.report(codes.INVALID_INITIALIZER, initializer, f"'{storage.value}' variables cannot have initializers")
    elif storage is Storage.UNIFORM:
        context.require(initializer, "an initializer on a uniform", 120, None)
    if initializer.phase is not Phase.RUNTIME:
        return storage
    if storage is Storage.CONSTANT and context.scopes:
        if context.dialect.since(420, None, "GL_ARB_shading_language_420pack"):
            return Storage.LOCAL
    elif storage is Storage.PRIVATE:
        if context.dialect.since(110, None, "GL_EXT_shader_non_constant_global_initializers"):
            return storage
    elif storage not in (Storage.CONSTANT, Storage.UNIFORM):
        return storage
    context.report(codes.NOT_CONSTANT, initializer, f"the value of '{name.text}' must be a constant expression")
    initializer.phase = Phase.CONSTANT  # reported here, not again wherever the constant is used
    return storage


def _check_type_suits(context: Context, written: Written, storage: Storage, type_: Type, name: Node) -> None:
    if is_error(type_):
        return
    is_bindless = "GL_ARB_bindless_texture" in context.dialect.extensions
    if storage is Storage.BUFFER:
        context.report(glsl_codes.INVALID_QUALIFIER, written.storage_word, "'buffer' variables must be in a block")
    elif storage is Storage.UNIFORM:
        if context.is_vulkan and not contains(type_, lambda part: is_opaque(part) or part is ERROR):
            message = f"in Vulkan, a uniform of type {context.quoted(type_)} must be in a block"
            context.report(glsl_codes.UNAVAILABLE_FEATURE, name, message)
    elif isinstance(innermost(type_), Image | Sampler) and not is_bindless and storage is not Storage.TILE_IMAGE:
        message = f"{context.quoted(innermost(type_))} is only for uniforms and parameters"
        context.report(codes.INVALID_TYPE, name, message)
    if isinstance(type_, Array) and has_open_size(type_.element):
        context.report(codes.INVALID_ARRAY_SIZE, name, "only an array's first dimension may lack a size")


def _specialize(context: Context, variable: Variable, where: Node) -> None:
    if variable.qualifiers.storage is not Storage.CONSTANT or not isinstance(variable.type, Scalar):
        if not is_error(variable.type):
            context.report(glsl_codes.INVALID_QUALIFIER, where, "'constant_id' is only for constant scalars")
        return
    variable.phase = Phase.SPECIALIZED


def _bind(context: Context, name: Node, variable: Variable) -> None:
    """A built-in may be declared again to add qualifiers or a size, and an unsized array to give its size."""
    earlier = context.lookup_innermost(name.text)
    built_in = context.builtin_variable(name.text) if name.text.startswith("gl_") and not context.scopes else None
    if built_in:
        variable.qualifiers = replace(variable.qualifiers, builtin=built_in.qualifiers.builtin)
    else:
        context.check_new_name(name)
    if built_in or (isinstance(earlier, Variable) and _gives_size(earlier.type, variable.type)):
        context.bind(name.text, variable)
    else:
        context.declare(name, variable)


def _gives_size(earlier: Type, later: Type) -> bool:
    return isinstance(later, Array) and earlier == Array(later.element, None)
