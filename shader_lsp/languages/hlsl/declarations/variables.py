"""Variables, constants and typedefs."""

from dataclasses import replace

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import casts, name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations.annotations import Annotations, check_register, read_annotations, refuse
from shader_lsp.languages.hlsl.declarations.specifiers import (
    Specified,
    check_place,
    qualifiers_of,
    read_specifier,
    read_variable_specifier,
    with_dimensions,
)
from shader_lsp.languages.hlsl.effects.declarations import check_declarator, is_effect_value
from shader_lsp.languages.hlsl.layout.packing import block_of, with_element_order
from shader_lsp.languages.hlsl.layout.vulkan_layout import GLOBALS
from shader_lsp.languages.hlsl.root_signatures.literals import check_subobject
from shader_lsp.languages.hlsl.rules.vulkan import check_global_struct, check_vulkan_variable
from shader_lsp.languages.hlsl.rules.vulkan_offsets import check_offsets
from shader_lsp.languages.hlsl.tables import builtins, objects
from shader_lsp.languages.hlsl.templates.builtin_templates import is_oversized
from shader_lsp.languages.hlsl.types.entities import LooseUniform, Namespace, Record, Typedef
from shader_lsp.languages.hlsl.types.traits import holds_numbers
from shader_lsp.languages.hlsl.warnings import initializers
from shader_lsp.languages.hlsl.warnings.conversions import check_coherence
from shader_lsp.semantics.layout import REGISTER
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Alias, Phase, Role, Variable
from shader_lsp.semantics.model.tree import Expression, Statement
from shader_lsp.semantics.model.types import (
    ERROR,
    STRING,
    VOID,
    Array,
    Image,
    Matrix,
    Member,
    Numeric,
    Opaque,
    Struct,
    Type,
    contains,
    innermost,
    is_error,
    is_opaque,
)
from shader_lsp.source import codes
from shader_lsp.source.problems import Problem
from shader_lsp.syntax.nodes import ABSENT, Node


def check_declaration(context: Context, node: Node) -> list[Statement]:
    specified, declarators = read_variable_specifier(context, node.specifier), node.declarators.children
    declared = declare_all(context, specified, declarators)
    if not context.scopes and specified.words.keys().isdisjoint(("static", "typedef")):
        _check_globals(context, specified, declarators, declared)
    return declared


def _check_globals(context: Context, specified: Specified, declarators: list[Node], declared: list[Statement]) -> None:
    """Those that stand in no cbuffer, and are not `static`."""
    if "vk::constant_id" not in specified.attributes and holds_numbers(specified.type) and is_data(specified.type):
        initializers.check_global(context, specified.words, declarators)
    for each in declared if context.version.is_vulkan else ():
        if isinstance(each, tree.Declare):
            check_global_struct(context, each.variable)


def declare_all(
    context: Context, specified: Specified, declarators: list[Node], *, in_buffer: bool = False
) -> list[Statement]:
    if "typedef" in specified.words:
        if context.owner and not context.function:
            message = "a struct cannot hold a typedef; write 'using Name = Type;'"
            context.report(hlsl_codes.INVALID_DECLARATION, specified.words["typedef"], message)
        for each in declarators:
            declare_typedef(context, specified, name_resolution.last_name(each.name), each.dimensions)
            if each.initializer is not ABSENT:
                context.report(codes.INVALID_INITIALIZER, each.initializer, "a typedef cannot have a value")
        return []
    check_place(context, specified, _place(context))
    declared, compiler = [], context.version.compiler
    for each in declarators:
        settings = check_declarator(context, specified, each) if compiler else {}
        value = ABSENT if compiler and is_effect_value(each.initializer) else each.initializer
        declared += declare_variable(
            context, specified, each.name, each.dimensions, each.annotations, value, in_buffer=in_buffer
        )
        if compiler and not context.scopes:
            compiler.check_global(context, specified, each, settings)
    return declared


def _place(context: Context) -> str:
    return "a local variable" if context.function else "a member" if context.owner else "a global variable"


def declare_typedef(context: Context, specified: Specified, name: Node, dimensions: Node) -> None:
    check_place(context, specified, "a type")
    type_ = with_dimensions(context, specified.type, dimensions)
    alias = Typedef(
        name.text, type_, context.span(name), specified.order, "const" in specified.words, specified.element_order
    )
    earlier = context.lookup_innermost(name.text)
    earlier = earlier.type if isinstance(earlier, Alias) else earlier
    if not (isinstance(earlier, Type) and (earlier == type_ or ERROR in (earlier, type_))):
        context.declare(name, alias)
    context.add_reference(name, alias, Role.DEFINITION)


def declared_type(context: Context, specified: Specified, name: Node, dimensions: Node) -> Type:
    if specified.type is VOID:
        context.report(codes.INVALID_TYPE, name, f"'{name.text}' cannot be 'void'")
        return ERROR
    return with_dimensions(context, specified.type, dimensions)


def is_data(type_: Type) -> bool:
    """Whether a global of the type takes room in a constant buffer."""
    element = innermost(type_)
    if is_opaque(element) or element is STRING or builtins.is_subobject(element):
        return False
    return not contains(type_, is_opaque) or holds_numbers(type_)


def _storage(context: Context, specified: Specified) -> Storage:
    words, attributes = specified.words, specified.attributes
    if context.function:
        return Storage.PRIVATE if "static" in words else Storage.LOCAL
    if "groupshared" in words:
        return Storage.WORKGROUP
    if "vk::ext_builtin_input" in attributes or "vk::ext_builtin_output" in attributes:
        return Storage.INPUT if "vk::ext_builtin_input" in attributes else Storage.OUTPUT
    is_specialized = "vk::constant_id" in attributes and context.version.is_vulkan
    return Storage.PRIVATE if "static" in words or is_specialized else Storage.UNIFORM


def declare_variable(
    context: Context,
    specified: Specified,
    path: Node,
    dimensions: Node,
    annotations_node: Node,
    value_node: Node,
    *,
    in_buffer: bool = False,
) -> list[Statement]:
    name, annotations = name_resolution.last_name(path), read_annotations(context, annotations_node)
    type_ = declared_type(context, specified, name, dimensions)
    if path.kind == "qualified":
        return _define_static_member(context, path, type_, value_node)
    storage = _storage(context, specified)
    is_local = context.function is not None
    allowed = () if is_local else ("semantic", "register", "packoffset") if in_buffer else ("semantic", "register")
    refuse(context, annotations, _place(context), *allowed)
    variable = _new_variable(context, specified, annotations, name, type_, storage)
    if not context.has_loose_names:
        context.declare(name, variable)
    check_vulkan_variable(context, specified, variable, has_value=value_node is not ABSENT)
    value = None if value_node is ABSENT else casts.initializer(context, value_node, type_, name.text)
    if context.has_loose_names:
        context.declare(name, variable)
    if value and context.owner and not is_local and "const" not in specified.words:
        message = "only a 'static const' member can have its value inside the struct; give this one its value after it"
        context.report(codes.INVALID_INITIALIZER, value_node, message)
    elif value and type(type_) in (Image, Opaque):
        check_coherence(context, value, variable.qualifiers, name.text)
    elif value and not is_local and builtins.is_subobject(type_):
        check_subobject(context, type_, value_node)
    if isinstance(type_, Array) and type_.length is None:
        _settle_size(context, name, variable, value)
    if value is None and storage is Storage.PRIVATE and not contains(type_, _has_no_zero):
        value = context.folded(tree.Construct(name.start, name.start, variable.type, []))
        if context.owner and not is_local:
            return _finish(context, name, variable, None)  # its value may follow the struct
    if "const" in specified.words and storage in (Storage.LOCAL, Storage.PRIVATE):
        _make_constant(context, variable, value)
    if isinstance(variable, LooseUniform):
        context.summary.uniforms.append(variable)
    else:
        _add_block(context, variable, specified.element_order)
    return _finish(context, name, variable, value)


def _has_no_zero(part: Type) -> bool:
    return not isinstance(part, Numeric | Struct | Array)


def _finish(context: Context, name: Node, variable: Variable, value: Expression | None) -> list[Statement]:
    context.add_reference(name, variable.member if isinstance(variable, LooseUniform) else variable, Role.DEFINITION)
    if value and variable.qualifiers.storage in (Storage.UNIFORM, Storage.WORKGROUP):  # DXC ignores it
        context.result.loose_expressions.append(value)
        value = None
    element = innermost(variable.type)
    if isinstance(element, Image) and is_oversized(element.texel):
        message = f"'{name.text}' holds {context.quoted(element.texel)}, but an element may take at most 16 bytes"
        context.summary.if_used.append((variable, Problem(hlsl_codes.TOO_LARGE, message, context.span(name))))
    if objects.tag_of(element, "effect"):
        if not context.version.compiler:
            message = f"{context.quoted(element)} belongs to the effects framework, which DXC ignores"
            context.report(hlsl_codes.EFFECT_SYNTAX, name, message)
    elif element is not STRING and not builtins.is_subobject(element):
        return [tree.Declare(name.start, max(name.end, value.end if value else 0), variable, value)]
    return []


def _new_variable(
    context: Context, specified: Specified, annotations: Annotations, name: Node, type_: Type, storage: Storage
) -> Variable:
    qualifiers, span = qualifiers_of(context, specified, annotations, storage), context.span(name)
    is_own_block = context.version.is_vulkan and _vulkan_kind(qualifiers)
    if storage is not Storage.UNIFORM or is_own_block or not is_data(type_):
        check_register(context, annotations, type_)
        return Variable(name.text, type_, span, qualifiers)
    if not contains(type_, is_opaque):
        check_register(context, annotations, type_, "cbi")
        if annotations.letter and "space" in annotations.layout and not context.version.admits_vulkan:
            message = f"'{name.text}' is part of '$Globals', and has no space of its own"
            context.report(hlsl_codes.INVALID_REGISTER, annotations.register, message)
    layout = {key: value for key, value in qualifiers.layout.items() if key not in ("binding", "set", "register")}
    if annotations.letter:  # on D3D, Direct3D 9's `b` and `i` registers place it too
        layout["offset" if annotations.letter == "c" else "d3d_offset"] = (
            annotations.layout["register"] or 0
        ) * REGISTER
    qualifiers = replace(qualifiers, layout=layout)
    return LooseUniform(name.text, type_, span, qualifiers, member=Member(name.text, type_, span, qualifiers, GLOBALS))


def _settle_size(context: Context, name: Node, variable: Variable, value: Expression | None) -> None:
    if value is not None:
        variable.type = value.type
    elif variable.qualifiers.storage is not Storage.UNIFORM or is_data(variable.type):
        if not is_error(variable.type):
            context.report(codes.INVALID_ARRAY_SIZE, name, f"'{name.text}' needs a size or an initializer")
        variable.type = ERROR
    if isinstance(variable, LooseUniform):
        variable.member = replace(variable.member, type=variable.type)


def _make_constant(context: Context, variable: Variable, value: Expression | None) -> None:
    if value is None or value.phase is Phase.RUNTIME:
        return
    is_specialized = "constant_id" in variable.qualifiers.layout and context.version.is_vulkan
    variable.qualifiers = replace(variable.qualifiers, storage=Storage.CONSTANT)
    variable.phase, variable.value = Phase.SPECIALIZED if is_specialized else value.phase, value.value


def _define_static_member(context: Context, path: Node, type_: Type, value_node: Node) -> list[Statement]:
    """`static const float S::scale = 2;`"""
    found = name_resolution.resolve(context, path)
    value = None if value_node is ABSENT else casts.initializer(context, value_node, type_, found.name.text)
    if isinstance(found.meaning, Variable) and isinstance(found.holder, Record | Namespace):
        context.add_reference(found.name, found.meaning)
        return [tree.Declare(path.start, (value or path).end, found.meaning, value)] if value else []
    if found.meaning is not ERROR:
        name_resolution.report_unknown(context, found, codes.UNDECLARED_NAME, f"'{found.name.text}' is not declared")
    return []


def _vulkan_kind(qualifiers: Qualifiers) -> str:
    layout = qualifiers.layout
    return "push constants" if "push_constant" in layout else "shader record" if "shaderRecordEXT" in layout else ""


def buffer_kind(context: Context, qualifiers: Qualifiers, *, is_texture: bool) -> str:
    special = _vulkan_kind(qualifiers) if context.version.is_vulkan else ""
    return special or ("texture buffer" if is_texture else "constant buffer")


def _add_block(context: Context, variable: Variable, element_order: str) -> None:
    holder = innermost(variable.type)
    memory, element = objects.tag_of(holder, "memory"), objects.element_of(holder)
    if isinstance(holder, Struct) and context.version.is_vulkan and _vulkan_kind(variable.qualifiers):
        memory, element = "constant", holder
    if not memory or element is None or context.is_generic:
        return
    order = element_order if isinstance(element, Matrix) and 1 not in (element.rows, element.columns) else ""
    if not isinstance(element, Struct):
        member = Member("element", element, variable.span)
        element = Struct(context.printer.type(element), (member,), variable.span)
    is_texture = objects.tag_of(holder, "register") == "t"
    kind = buffer_kind(context, variable.qualifiers, is_texture=is_texture)
    kind = "structured buffer" if memory == "structured" else kind
    block = block_of(context.version, element.name, element, kind, variable)
    check_offsets(context, block)
    context.result.blocks.append(with_element_order(context.version, block, order))


def check_alias(context: Context, node: Node) -> list[Statement]:
    declare_typedef(context, read_specifier(context, node.specifier), node.name, node.dimensions)
    return []
