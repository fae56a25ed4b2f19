"""GL_EXT_spirv_intrinsics: qualifiers and types that write SPIR-V by hand. What their numbers mean is not checked."""

from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.declared import Place, Written
from shader_lsp.languages.glsl.checking.expressions import check_expression, constant_integer, split_dimensions
from shader_lsp.languages.glsl.rules.qualifier_words import SPIRV_PLACES
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.types import ERROR, STRING, Type
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.syntax.nodes import NAME, Node

_REQUIREMENTS = ("extensions", "capabilities")
_NAMING_INSTRUCTIONS = ("spirv_instruction", "spirv_type")


def read_qualifier(context: Context, node: Node, written: Written) -> None:
    word, arguments = node.name, node.items
    written.spirv[word.text] = word
    written.is_complete = False  # a decoration may stand for any layout qualifier
    if SPIRV_PLACES.get(word.text) is Place.PARAMETER:
        if arguments:
            context.report(codes.INVALID_QUALIFIER, word, f"'{word.text}' takes no arguments")
        return
    operands = _read_settings(context, word, arguments)
    if word.text == "spirv_instruction":
        if operands or not arguments:
            context.report(codes.INVALID_QUALIFIER, node, f"'{word.text}' takes only settings, such as 'id = 61'")
    elif not operands or (word.text == "spirv_storage_class" and len(operands) > 1):
        context.report(codes.INVALID_QUALIFIER, node, f"'{word.text}' needs the number that SPIR-V gives to it")
    else:
        constant_integer(context, operands[0], f"the first operand of '{word.text}'")
        for operand in operands[1:]:
            _read_constant(context, word, operand, is_string=word.text == "spirv_decorate_string")


def read_type(context: Context, node: Node) -> Type:
    word, arguments = node.name, node.items
    for operand in _read_settings(context, word, arguments):
        base = split_dimensions(operand)[0]
        if base.kind == "spirv_type":
            read_type(context, base)
        elif base.kind != NAME or not context.find_type(base, context.lookup(base.text)):
            _read_constant(context, word, operand, is_string=False)
    context.report(codes.NOT_CHECKED, word, "what is built on 'spirv_type' is not checked")
    return ERROR


def _read_settings(context: Context, word: Node, arguments: list[Node]) -> list[Node]:
    """Checks each `name = value`, and gives the other arguments."""
    known = (*_REQUIREMENTS, "set", "id") if word.text in _NAMING_INSTRUCTIONS else _REQUIREMENTS
    for name, value in ((each.name, each.value) for each in arguments if each.kind == "spirv_setting"):
        if name.text not in known:
            message = f"'{word.text}' has no setting '{name.text}', only {listed(known, 'and')}"
            context.report_unknown(codes.INVALID_QUALIFIER, name, message, known)
        elif (value.kind == "spirv_list") != (name.text in _REQUIREMENTS):
            wanted = "a list in '[ ]'" if name.text in _REQUIREMENTS else "one value"
            context.report(codes.INVALID_QUALIFIER, value, f"'{name.text}' needs {wanted}")
        else:
            for each in value.children if value.kind == "spirv_list" else [value]:
                if name.text in ("extensions", "set"):
                    _read_constant(context, name, each, is_string=True)
                else:
                    constant_integer(context, each, f"'{name.text}'")
    return [each for each in arguments if each.kind != "spirv_setting"]


def _read_constant(context: Context, word: Node, node: Node, *, is_string: bool) -> None:
    value = check_expression(context, node)
    context.result.loose_expressions.append(value)
    if is_string and value.type not in (STRING, ERROR):
        context.report(codes.TYPE_MISMATCH, node, f"'{word.text}' needs a string here")
    elif value.phase is Phase.RUNTIME and value.type is not STRING:
        context.report(codes.NOT_CONSTANT, node, f"an operand of '{word.text}' must be a constant expression")
