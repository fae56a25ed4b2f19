"""Runs the rules that apply to every declaration, and checks that a declared name is allowed."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.declared import Declared, Place
from shader_lsp.languages.glsl.rules import (
    arrays,
    interface,
    layouts,
    locations,
    qualifier_words,
    resources,
    storage_types,
)
from shader_lsp.languages.glsl.tables.words import keywords
from shader_lsp.languages.glsl.types.names import LongVector
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import Numeric
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.syntax.nodes import Node

IS_BLOCK_NAME = Key[bool]("block name")
_SHARED = (Storage.UNIFORM, Storage.BUFFER)
_RULES = (
    qualifier_words.check_placement,
    storage_types.check,
    arrays.check_sizes,
    resources.check_image_format,
    interface.check_interface,
    locations.check,
    resources.check_binding,
    interface.check_feedback,
)


def check_declared(context: Context, declared: Declared) -> None:
    written = declared.written
    if written.spirv:
        qualifier_words.check_spirv_placement(context, declared)
        if "spirv_storage_class" in written.spirv:  # the other rules all depend on the storage
            return
    if isinstance(declared.type, Numeric) and not written.places and not written.layout:
        if declared.type.scalar.bits < 32 or isinstance(declared.type, LongVector) or declared.storage in _SHARED:
            storage_types.check(context, declared)
        return  # most declarations, so kept cheap
    if declared.place is not Place.BLOCK:  # its layout is checked before its members are read
        layouts.check_placement(context, declared)
    for rule in _RULES:
        rule(context, declared)


def check_new_name(context: Context, name: Node) -> None:
    text, version = name.text, context.version
    if not text.isascii():
        context.report(codes.INVALID_CHARACTER, name, "a GLSL name may hold only ASCII letters, digits and '_'")
    elif text.startswith("gl_"):
        if not context.item.lacks_context and not context.has_extension("EXT_spirv_intrinsics"):
            context.report(codes.RESERVED_NAME, name, "names that start with 'gl_' are reserved")
    elif not version.is_declared:
        return
    elif context.builtin_type(text):
        context.report(codes.RESERVED_NAME, name, f"'{text}' is a built-in type, and cannot be a name")
    elif text in context.keywords and keywords()[text].gate.admits_target(context.target):
        kind = "reserved word" if keywords()[text].tags["is"] == "reserved" else "keyword"
        context.report(codes.RESERVED_NAME, name, f"'{text}' is a {kind}, and cannot be a name")
    elif version.number == 100 and "__" in text:
        context.report(codes.RESERVED_NAME, name, "GLSL ES 100 reserves the names that hold '__'")
    elif "__" in text and not context.has_extension("EXT_spirv_intrinsics"):
        context.report(glsl_codes.DOUBLE_UNDERSCORE, name, "names that hold '__' are reserved for the compiler")


def check_global_name(context: Context, name: Node) -> None:
    """A block's name, and in ES a built-in function's, cannot be given to anything else."""
    if context.scopes or not name.text:
        return
    if context.environment.state(IS_BLOCK_NAME.of(name.text)):
        context.report(codes.REDECLARED_NAME, name, f"'{name.text}' is already the name of a block")
    elif context.is_es and context.version.number >= 300 and context.builtin_functions(name.text):
        context.report(
            codes.REDECLARED_NAME, name, f"'{name.text}' is a built-in function, which GLSL ES keeps for itself"
        )
