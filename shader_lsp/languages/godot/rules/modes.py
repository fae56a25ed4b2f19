"""`shader_type`, `render_mode`, `stencil_mode` and `group_uniforms`."""

from shader_lsp.languages.godot import codes
from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.rules.names import check_word, report_outdated
from shader_lsp.languages.godot.syntax.literals import read_number
from shader_lsp.languages.godot.tables.words import PROCESSORS, words
from shader_lsp.source.codes import MISPLACED_STATEMENT
from shader_lsp.source.environment import Key
from shader_lsp.source.phrases import listed
from shader_lsp.syntax.nodes import NUMBER, Node

_HAS_TYPE = Key[bool]("has shader type")
_CHOSEN = Key[str]("chosen mode")  # of a group of modes that exclude each other
_IS_IN_GROUP = Key[bool]("is in a uniform group")
_LARGEST_REFERENCE = 255


def check_shader_type(context: Context, node: Node) -> None:
    if context.environment.state(_HAS_TYPE):
        context.report(codes.INVALID_SHADER_TYPE, node, "the shader already has a 'shader_type'")
    elif node.name.text not in PROCESSORS:
        message = f"'{node.name.text}' is not one of {listed(PROCESSORS)}"
        context.report_unknown(codes.INVALID_SHADER_TYPE, node.name, message, PROCESSORS)
    context.environment.set_state(_HAS_TYPE, True)


def check_modes(context: Context, node: Node) -> None:
    what, shader_type = node.kind.replace("_", " "), context.shader_type
    known = {name: word for name, word in words(node.kind).items() if word.is_for(shader_type)}
    for mode in node.children:
        if mode.kind == NUMBER:
            _check_reference(context, mode)
        elif word := known.get(mode.text):
            _choose(context, mode, f"{node.kind} {word.tags.get('group', mode.text)}")
        elif other := words(node.kind).get(mode.text):
            message = f"'{mode.text}' is a {what} of {listed(other.shader_types, 'and')} shaders, not {shader_type}"
            context.report(codes.INVALID_MODE, mode, message)
        elif not report_outdated(context, mode, known):
            context.report_unknown(codes.INVALID_MODE, mode, f"there is no {what} '{mode.text}'", known)


def _check_reference(context: Context, number: Node) -> None:
    literal = read_number(number.text)
    if isinstance(literal, str) or not literal[0].is_integer or not 0 <= literal[1] <= _LARGEST_REFERENCE:
        message = f"the stencil's reference value must be a whole number from 0 to {_LARGEST_REFERENCE}"
        context.report(codes.INVALID_MODE, number, message)
    else:
        _choose(context, number, "stencil reference")


def _choose(context: Context, mode: Node, group: str) -> None:
    earlier = context.environment.state(_CHOSEN.of(group))
    if earlier is None:
        context.environment.set_state(_CHOSEN.of(group), mode.text)
    else:
        clash = "is given twice" if earlier == mode.text else f"conflicts with '{earlier}'"
        context.report(codes.INVALID_MODE, mode, f"'{mode.text}' {clash}")


def check_group(context: Context, node: Node) -> None:
    for name in node.children:
        check_word(context, name)
    is_open = context.environment.state(_IS_IN_GROUP)
    if not (node.children or is_open or context.is_lone_include):
        context.report(MISPLACED_STATEMENT, node, "there is no open group for 'group_uniforms;' to end")
    context.environment.set_state(_IS_IN_GROUP, bool(node.children))
