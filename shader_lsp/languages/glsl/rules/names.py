"""The names that a user may declare."""

from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.words import keywords
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import Node


def check_new_name(context: Context, name: Node) -> None:
    text, dialect = name.text, context.dialect
    if not text.isascii():
        context.report(codes.INVALID_CHARACTER, name, "a GLSL name may hold only ASCII letters, digits and '_'")
    elif text.startswith("gl_"):
        if not context.item.lacks_context and not context.has_extension("EXT_spirv_intrinsics"):
            context.report(codes.RESERVED_NAME, name, "names that start with 'gl_' are reserved")
    elif not dialect.is_declared:
        return
    elif context.builtin_type(text):
        context.report(codes.RESERVED_NAME, name, f"'{text}' is a built-in type, and cannot be a name")
    elif text in context.keywords and keywords()[text].gate.admits_target(context.target):
        kind = "reserved word" if keywords()[text].tags["is"] == "reserved" else "keyword"
        context.report(codes.RESERVED_NAME, name, f"'{text}' is a {kind}, and cannot be a name")
    elif dialect.version == 100 and "__" in text:
        context.report(codes.RESERVED_NAME, name, "GLSL ES 100 reserves the names that hold '__'")


def check_global_name(context: Context, name: Node) -> None:
    """A block's name, and in ES a built-in function's, cannot be given to anything else."""
    if context.scopes or not name.text:
        return
    if context.environment.get(block_name_key(name.text)):
        context.report(codes.REDECLARED_NAME, name, f"'{name.text}' is already the name of a block")
    elif context.dialect.is_es and context.dialect.version >= 300 and context.builtin_functions(name.text):
        context.report(
            codes.REDECLARED_NAME, name, f"'{name.text}' is a built-in function, which GLSL ES keeps for itself"
        )


def block_name_key(name: str) -> str:
    return f"#block {name}"
