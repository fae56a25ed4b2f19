"""Interface blocks, and the rule that lays each one out."""

from dataclasses import replace

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import Context, Layout
from shader_lsp.languages.glsl.defaults import defaults_key
from shader_lsp.languages.glsl.qualifiers import MATRIX_ORDERS, PACKINGS, Written, override, read_qualifiers
from shader_lsp.languages.glsl.references import block_key
from shader_lsp.languages.glsl.type_specifiers import declared_type, has_open_size, is_intact, member_declarations
from shader_lsp.semantics import tree
from shader_lsp.semantics.layout import SCALAR, STD140, STD430, Placed, layout_of
from shader_lsp.semantics.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.symbols import Alias, Block, ExposedMember, Role, Variable
from shader_lsp.semantics.types import (
    ERROR,
    Array,
    BufferReference,
    Member,
    Struct,
    Type,
    contains,
    innermost,
    is_opaque,
)
from shader_lsp.source import codes
from shader_lsp.source.problems import Note
from shader_lsp.syntax.nodes import ABSENT, Node

_RULES = {"std140": STD140, "std430": STD430, "scalar": SCALAR}
_IN_MEMORY = {Storage.UNIFORM: "uniform block", Storage.BUFFER: "storage block", Storage.WORKGROUP: "shared block"}
_SPECIAL_KINDS = {
    "push_constant": "push constant block",
    "buffer_reference": "buffer reference",
    "shaderrecordext": "shader record",
    "shaderrecordnv": "shader record",
}
_NO_BLOCK = (None, Storage.INOUT_PARAMETER, Storage.TASK_PAYLOAD, Storage.TILE_IMAGE)


def check_block(context: Context, node: Node) -> list[tree.Statement]:
    qualifiers, name, members_node, declarator = node.children
    written = read_qualifiers(context, qualifiers)
    storage = _storage(context, written, name)
    layout = _effective_layout(context, written, storage)
    is_reference = "buffer_reference" in layout
    if is_reference:
        declare_reference(context, name)
    declarations = list(member_declarations(context, members_node))
    members = tuple(_member(context, name, written, storage, layout, *each) for each in declarations)
    struct = Struct(name.text, members, context.span(name), is_block=True, is_complete=is_intact(context, node))
    if members_node is ABSENT:
        context.report(glsl_codes.INVALID_BLOCK, name, "a block needs at least one member")
    _check_open_sizes(context, storage, [(each[0], each[1]) for each in declarations])
    _claim_name(context, name, storage, struct)
    if not is_reference:
        context.mention(name, struct, Role.DEFINITION)
    variable = None
    if declarator is not ABSENT or not is_reference:
        block_qualifiers = Qualifiers(storage, flags=frozenset(written.flags - {"const"}), layout=layout)
        type_ = BufferReference(name.text) if is_reference else struct
        variable = _instance(context, declarator, type_, block_qualifiers, [each[0] for each in declarations])
    if storage in _IN_MEMORY:
        block = _laid_out(struct, storage, layout, None if is_reference else variable)
        _check_offsets(context, block, [each[2] for each in declarations])
        context.result.blocks.append(block)
        if is_reference:
            context.environment.set(block_key(name.text), block)
    return [tree.Declare(node.start, node.end, variable, None)] if variable else []


def declare_reference(context: Context, name: Node) -> None:
    """The name of a reference type may be declared ahead of its block."""
    alias = context.lookup_innermost(name.text)
    if isinstance(alias, Alias) and alias.type == BufferReference(name.text):
        context.mention(name, alias)
        return
    alias = Alias(name.text, BufferReference(name.text), context.span(name))
    context.declare(name, alias)
    context.mention(name, alias, Role.DEFINITION)


def _storage(context: Context, written: Written, name: Node) -> Storage:
    storage = written.storage
    if context.scopes:
        context.report(glsl_codes.INVALID_BLOCK, name, "a block cannot be declared inside a function")
    elif storage in _NO_BLOCK and written.places:
        context.report(glsl_codes.INVALID_BLOCK, name, "a block needs 'uniform', 'buffer', 'in' or 'out' before it")
    elif storage is Storage.UNIFORM:
        context.require(name, "a uniform block", 140, 300, "GL_ARB_uniform_buffer_object")
    if "const" in written.flags:
        context.report(glsl_codes.INVALID_QUALIFIER, written.places["const"], "a block cannot be 'const'")
    return storage or Storage.PRIVATE


def _effective_layout(context: Context, written: Written, storage: Storage) -> Layout:
    layout = dict(written.layout)
    if storage not in _IN_MEMORY:
        return layout
    is_push_constant = "push_constant" in layout
    inherited = {} if is_push_constant else dict(context.layout_state(defaults_key(storage)))
    if not any(packing in inherited for packing in PACKINGS):
        is_std140 = storage is Storage.UNIFORM and not is_push_constant
        inherited["shared" if not context.is_vulkan else "std140" if is_std140 else "std430"] = None
    for key, value in layout.items():
        override(inherited, key, value)
    if "std430" in layout and storage is Storage.UNIFORM and not is_push_constant:
        what = "'std430' on a uniform block"
        context.require(written.places["std430"], what, None, None, "GL_EXT_scalar_block_layout")
    return inherited


def _member(
    context: Context,
    block_name: Node,
    block: Written,
    storage: Storage,
    block_layout: Layout,
    name: Node,
    type_: Type,
    written: Written,
) -> Member:
    if written.storage not in (None, storage):
        message = f"a member of this block cannot be '{written.storage_word.text}'"
        context.report(glsl_codes.INVALID_QUALIFIER, written.storage_word, message)
    if "const" in written.flags:
        context.report(glsl_codes.INVALID_QUALIFIER, written.places["const"], "a block's member cannot be 'const'")
    for packing in filter(written.layout.__contains__, PACKINGS):
        context.report(glsl_codes.INVALID_QUALIFIER, written.places[packing], f"'{packing}' is for a whole block")
    if contains(type_, is_opaque) and "GL_ARB_bindless_texture" not in context.dialect.extensions:
        context.report(codes.INVALID_TYPE, name, f"a block cannot hold {context.quoted(type_)}")
    shared = (*MATRIX_ORDERS, "align", "buffer_reference_align")
    layout = {key: value for key, value in block_layout.items() if key in shared}
    for key, value in written.layout.items():
        override(layout, key, value)
    own = written.resolved(context, storage, type_, name)
    qualifiers = replace(
        own, flags=(own.flags | block.flags) - {"const"}, layout=layout, builtin=_builtin(context, block_name, name)
    )
    member = Member(name.text, type_, context.span(name), qualifiers, block_name.text)
    context.mention(name, member, Role.DEFINITION)
    return member


def _builtin(context: Context, block_name: Node, name: Node) -> str:
    """Which built-in a member of a redeclared block such as gl_PerVertex is. Checks any other member's name."""
    if not block_name.text.startswith("gl_"):
        context.check_new_name(name)
        return ""
    for array in ("gl_in", "gl_out", "gl_MeshVerticesEXT", "gl_MeshPrimitivesEXT", "gl_MeshVerticesNV"):
        variable = context.builtin_variable(array)
        block = innermost(variable.type) if variable else None
        if isinstance(block, Struct) and (index := block.index_of(name.text)) is not None:
            return block.members[index].qualifiers.builtin
    variable = context.builtin_variable(name.text)
    return variable.qualifiers.builtin if variable else ""


def _check_open_sizes(context: Context, storage: Storage, members: list[tuple[Node, Type]]) -> None:
    for position, (name, type_) in enumerate(members, 1):
        if isinstance(type_, Array) and has_open_size(type_.element):
            context.report(codes.INVALID_ARRAY_SIZE, name, "only an array's first dimension may lack a size")
        elif has_open_size(type_) and context.dialect.is_es and storage is Storage.BUFFER and position < len(members):
            context.report(codes.INVALID_ARRAY_SIZE, name, "only the last member of a buffer may lack a size")


def _claim_name(context: Context, name: Node, storage: Storage, struct: Struct) -> None:
    """Each interface has its own names for blocks."""
    key = f"#block {storage.value} {name.text}"
    if isinstance(earlier := context.environment.get(key), Struct):
        message = f"there is already a block '{name.text}'"
        context.report(codes.REDECLARED_NAME, name, message, Note("first declared here", earlier.span))
    elif not name.text.startswith(("gl_Per", "gl_MeshPer")):
        context.check_new_name(name)
    context.environment.set(key, struct)


def _instance(
    context: Context,
    declarator: Node,
    type_: Struct | BufferReference,
    qualifiers: Qualifiers,
    member_names: list[Node],
) -> Variable:
    if declarator is ABSENT:
        assert isinstance(type_, Struct)
        variable = Variable("", type_, type_.span, qualifiers)
        for index, (name, member) in enumerate(zip(member_names, type_.members, strict=True)):
            context.declare(name, ExposedMember(variable, index, member))
        return variable
    name, _, initializer = declarator.children
    if initializer is not ABSENT:
        context.report(codes.INVALID_INITIALIZER, initializer, "a block cannot have an initializer")
    if isinstance(type_, BufferReference):
        qualifiers = Qualifiers(Storage.PRIVATE)
    variable = Variable(name.text, declared_type(context, type_, declarator), context.span(name), qualifiers)
    if not type_.name.startswith("gl_"):
        context.check_new_name(name)
    context.declare(name, variable)
    context.mention(name, variable, Role.DEFINITION)
    return variable


def _laid_out(struct: Struct, storage: Storage, layout: Layout, variable: Variable | None) -> Block:
    packing = next(packing for packing in PACKINGS if packing in layout)
    kind = next((kind for key, kind in _SPECIAL_KINDS.items() if key in layout), _IN_MEMORY[storage])
    remark = ""
    if packing not in _RULES:
        remark = f"The layout is '{packing}', so the driver decides the offsets. These are what 'std140' would give."
    return Block(struct.name, struct, _RULES.get(packing, STD140), kind, variable, "row_major" in layout, remark)


def _check_offsets(context: Context, block: Block, written: list[Written]) -> None:
    if not any("offset" in each.layout for each in written) or contains(block.struct, lambda part: part is ERROR):
        return
    members = layout_of(block.struct, block.rules, block.is_row_major).members
    for position, (placed, qualifiers) in enumerate(zip(members, written, strict=True)):
        if (offset := qualifiers.layout.get("offset")) is None:
            continue
        where, name, align = qualifiers.places["offset"], placed.member.name, placed.layout.align
        if offset % align:
            type_name = context.quoted(placed.member.type)
            message = f"offset {offset} is misaligned: {type_name} aligns to {align} in {block.rules.name}"
            context.report(codes.INVALID_OFFSET, where, message)
        elif other := next((each for each in members[:position] if _collides(context, each, placed)), None):
            taken = f"{other.offset} to {other.offset + other.size - 1}"
            message = f"'{name}' at offset {offset} must come after '{other.member.name}', which takes bytes {taken}"
            context.report(codes.INVALID_OFFSET, where, message, Note("declared here", other.member.span))


def _collides(context: Context, earlier: Placed, later: Placed) -> bool:
    """Vulkan takes members in any order; OpenGL needs rising offsets."""
    if later.offset >= earlier.offset + earlier.size:
        return False
    return not context.is_vulkan or later.offset + later.size > earlier.offset
