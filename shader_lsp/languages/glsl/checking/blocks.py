"""Interface blocks, and the rule that lays each one out."""

from dataclasses import replace

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context, Layout, defaults_key
from shader_lsp.languages.glsl.checking.declared import Declared, Place, Written
from shader_lsp.languages.glsl.checking.qualifiers import override, read_qualifiers, resolve
from shader_lsp.languages.glsl.rules import layouts, redeclarations
from shader_lsp.languages.glsl.rules.declaration import (
    IS_BLOCK_NAME,
    check_declared,
    check_global_name,
    check_new_name,
)
from shader_lsp.languages.glsl.tables.words import constructs, layout_group
from shader_lsp.languages.glsl.types.buffer_references import REFERENCED_BLOCK
from shader_lsp.languages.glsl.types.implicit_sizes import add_block
from shader_lsp.languages.glsl.types.specifiers import declared_type, is_intact, member_declarations
from shader_lsp.languages.glsl.version import TARGET_IS_GUESSED
from shader_lsp.semantics.layout import SCALAR, STD140, STD430
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Alias, Block, ExposedMember, OtherTarget, Role, Variable
from shader_lsp.semantics.model.types import ERROR, Array, BufferReference, Member, Struct
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.problems import Note
from shader_lsp.syntax.nodes import ABSENT, Node

_BLOCK = Key[Struct]("block")  # for each storage and name
_RULES = {"std140": STD140, "std430": STD430, "scalar": SCALAR}
_IN_MEMORY = {Storage.UNIFORM: "uniform block", Storage.BUFFER: "storage block", Storage.WORKGROUP: "shared block"}
_SPECIAL_KINDS = {
    "push_constant": "push constant block",
    "buffer_reference": "buffer reference",
    "shaderrecordext": "shader record",
    "shaderrecordnv": "shader record",
}
_INHERITED = ("row_major", "column_major", "align", "buffer_reference_align")
_NO_BLOCK = (None, Storage.INOUT_PARAMETER, Storage.TASK_PAYLOAD, Storage.TILE_IMAGE)


def check_block(context: Context, node: Node) -> list[tree.Statement]:
    name, members_node, declarator = node.name, node.members, node.declarator
    written = read_qualifiers(context, node.qualifiers)
    storage = _storage(context, written, name)
    is_reference = "buffer_reference" in written.layout
    if is_reference:
        declare_reference(context, name)
    declared = Declared(Place.BLOCK, name, ERROR, storage, written)
    layouts.check_placement(context, declared)
    layout = _effective_layout(context, written, storage)
    declared.members = [
        Declared(Place.MEMBER, member_name, type_, storage, own, block=declared)
        for member_name, type_, own in member_declarations(context, members_node)
    ]
    instance = ABSENT if declarator is ABSENT else declarator.name
    built_ins = redeclarations.check_block(context, declared, instance) if declared.is_builtin else {}
    members = tuple(_member(context, each, layout, built_ins.get(each.name.text, "")) for each in declared.members)
    struct = Struct(name.text, members, context.span(name), is_block=True, is_complete=is_intact(context, node))
    if members_node is ABSENT:
        context.report(glsl_codes.INVALID_BLOCK, name, "a block needs at least one member")
    _claim_name(context, name, storage, struct, is_reference)
    type_ = BufferReference(name.text) if is_reference else struct
    declared.type = type_ if declarator is ABSENT else declared_type(context, type_, declarator)
    _check_whole(context, declared)
    variable = None
    if not is_reference:
        context.add_reference(name, struct, Role.DEFINITION)
    if declarator is not ABSENT or not is_reference:
        block_qualifiers = Qualifiers(storage, flags=frozenset(written.flags - {"const"}), layout=layout)
        variable = _instance(
            context, declared, declarator, Qualifiers(Storage.PRIVATE) if is_reference else block_qualifiers
        )
    if storage in _IN_MEMORY:
        block = _laid_out(context, struct, declared, layout, None if is_reference else variable)
        layouts.check_offsets(context, add_block(context, block, storage), declared)
        if is_reference:
            context.environment.set_state(REFERENCED_BLOCK.of(name.text), block)
    declared.members.clear()  # they refer back to it
    return [tree.Declare(node.start, node.end, variable, None)] if variable else []


def _check_whole(context: Context, declared: Declared) -> None:
    construct = f"block-{declared.storage.value}"
    if construct in constructs() and not context.require(declared.name, construct):
        return
    if isinstance(declared.type, Array) and isinstance(declared.type.element, Array):
        context.require(declared.name, "block-array-of-arrays")
    check_declared(context, declared)


def declare_reference(context: Context, name: Node) -> None:
    """The name of a reference type may be declared ahead of its block."""
    alias = context.lookup_innermost(name.text)
    if isinstance(alias, Alias) and alias.type == BufferReference(name.text):
        context.add_reference(name, alias)
        return
    alias = Alias(name.text, BufferReference(name.text), context.span(name))
    context.declare(name, alias)
    context.add_reference(name, alias, Role.DEFINITION)


def _storage(context: Context, written: Written, name: Node) -> Storage:
    storage = written.storage
    if context.scopes:
        context.report(glsl_codes.INVALID_BLOCK, name, "a block cannot be declared inside a function")
    elif storage in _NO_BLOCK and written.tokens:
        context.report(glsl_codes.INVALID_BLOCK, name, "a block needs 'uniform', 'buffer', 'in' or 'out' before it")
    return storage or Storage.PRIVATE


def _effective_layout(context: Context, written: Written, storage: Storage) -> Layout:
    layout = dict(written.layout)
    if storage not in _IN_MEMORY:
        return {**context.layout_state(defaults_key(storage)), **layout}
    is_push_constant = "push_constant" in layout
    inherited = {} if is_push_constant else dict(context.layout_state(defaults_key(storage)))
    if _packing_in(inherited) is None:
        is_std140 = storage is Storage.UNIFORM and not is_push_constant
        inherited["shared" if not context.is_vulkan else "std140" if is_std140 else "std430"] = None
    for key, value in layout.items():
        override(inherited, key, value)
    if "std430" in layout and storage is Storage.UNIFORM and not is_push_constant:
        context.require(written.layout_places["std430"], "std430-uniform")
    return inherited


def _packing_in(layout: Layout) -> str | None:
    return next((key for key in layout if layout_group(key) == "packing"), None)


def _member(context: Context, declared: Declared, block_layout: Layout, builtin: str) -> Member:
    name, written, block = declared.name, declared.written, declared.block
    assert block is not None
    if written.storage not in (None, declared.storage):
        message = f"a member of this block cannot be '{written.storage_word.text}'"
        context.report(codes.INVALID_QUALIFIER, written.storage_word, message)
    if not block.is_builtin:
        check_new_name(context, name)
    check_declared(context, declared)
    layout = {key: value for key, value in block_layout.items() if key in _INHERITED}
    for key, value in written.layout.items():
        override(layout, key, value)
    own = resolve(context, declared)
    qualifiers = replace(own, flags=(own.flags | declared.flags) - {"const"}, layout=layout, builtin=builtin)
    member = Member(name.text, declared.type, context.span(name), qualifiers, block.name.text)
    context.add_reference(name, member, Role.DEFINITION)
    return member


def _claim_name(context: Context, name: Node, storage: Storage, struct: Struct, is_reference: bool) -> None:
    """Each interface has its own names for blocks, but nothing else may have one of them."""
    key = _BLOCK.of(storage.value).of(name.text)
    if earlier := context.environment.state(key):
        message = f"there is already a block '{name.text}'"
        context.report(codes.REDECLARED_NAME, name, message, Note("first declared here", earlier.span))
    elif not is_reference and (meaning := context.environment.get(name.text)):
        context.report_redeclared(name, meaning)
    elif not name.text.startswith("gl_"):
        check_new_name(context, name)
    context.environment.set_state(key, struct)
    if name.text and not is_reference:
        context.environment.set_state(IS_BLOCK_NAME.of(name.text), True)


def _instance(context: Context, block: Declared, declarator: Node, qualifiers: Qualifiers) -> Variable:
    type_ = block.type
    if declarator is ABSENT:
        assert isinstance(type_, Struct)
        variable = Variable("", type_, type_.span, qualifiers)
        for index, (declared, member) in enumerate(zip(block.members, type_.members, strict=True)):
            check_global_name(context, declared.name)
            if not block.is_builtin or context.lookup_innermost(member.name) is None:
                context.declare(declared.name, ExposedMember(variable, index, member))
        return variable
    name, initializer = declarator.name, declarator.initializer
    if initializer is not ABSENT:
        context.report(codes.INVALID_INITIALIZER, initializer, "a block cannot have an initializer")
    variable = Variable(name.text, type_, context.span(name), qualifiers)
    if not block.is_builtin:
        check_new_name(context, name)
        check_global_name(context, name)
    if not block.is_builtin or context.lookup_innermost(name.text) is None:
        context.declare(name, variable)
    context.add_reference(name, variable, Role.DEFINITION)
    return variable


def _laid_out(context: Context, struct: Struct, declared: Declared, layout: Layout, variable: Variable | None) -> Block:
    packing, storage = _packing_in(layout) or "shared", declared.storage
    kind = next((kind for key, kind in _SPECIAL_KINDS.items() if key in layout), _IN_MEMORY[storage])
    rules = _RULES.get(packing, STD140 if storage is Storage.UNIFORM else STD430)  # as glslang has it for SPIR-V
    block = Block(struct.name, struct, rules, kind, variable, "row_major" in layout)
    if packing in _RULES:
        return block
    decides = f"layout is '{packing}', so the driver decides the offsets."
    is_stated = _packing_in({**context.layout_state(defaults_key(storage)), **declared.written.layout})
    if is_stated or not context.options.switch(TARGET_IS_GUESSED):
        return replace(block, remark=f"The {decides} These are what '{rules.name}' would give.", driver_layout=packing)
    remark = f"These are the offsets on Vulkan. On OpenGL, the {decides}"
    return replace(block, remark=remark, driver_layout=packing, other_target=OtherTarget("OpenGL", None))
