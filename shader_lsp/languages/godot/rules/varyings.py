"""Who may write a varying. The first function that does decides which way it goes."""

from collections.abc import Iterable, Iterator, Mapping

from shader_lsp.languages.godot.checking.context import Context, Summary
from shader_lsp.languages.godot.codes import INVALID_VARYING
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import BOOL, Numeric, Type, innermost, is_error
from shader_lsp.source.environment import Key
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

_WRITER = Key[str]("varying's writer")


def _is_boolean(type_: Type) -> bool:
    return isinstance(element := innermost(type_), Numeric) and element.scalar is BOOL


def check_declaration(context: Context, name: Node, varying: Variable) -> None:
    element, is_flat = innermost(varying.type), "flat" in varying.qualifiers.flags
    if context.shader_type not in ("", "spatial", "canvas_item"):
        context.report(INVALID_VARYING, name, f"a {context.shader_type} shader cannot have varyings")
    elif not isinstance(element, Numeric):
        if not is_error(element):
            context.report(INVALID_VARYING, name, f"a varying cannot be {context.quoted(element)}")
    elif element.scalar is BOOL and is_flat:
        context.report(INVALID_VARYING, name, "a boolean varying cannot be 'flat'")
    elif element.scalar.is_integer and not is_flat and not context.is_lone_include:
        context.result.summary = context.result.summary or Summary()
        context.result.summary.integer_varyings.append(varying)


def check_write(context: Context, where: Extent, varying: Variable, *, is_argument: bool) -> None:
    here, name = context.function_name, varying.name
    writer = context.environment.state(_WRITER.of(name))
    if here not in ("vertex", "fragment"):
        problem = "can be written only in vertex() or fragment()"
    elif writer not in (None, here):
        problem = f"is written in {writer}(), so {here}() can only read it"
    elif is_argument and writer is None:
        problem = "cannot be an 'out' argument before it has been assigned"
    elif here == "vertex" and _is_boolean(varying.type):
        problem = "is boolean, so it can go only from fragment() to light()"
    else:
        context.environment.set_state(_WRITER.of(name), here)
        return
    context.report(INVALID_VARYING, where, f"the varying '{name}' {problem}")


def interpolated_integers(items: Iterable[CheckedItem[Summary]], state: Mapping[str, object]) -> Iterator[Problem]:
    for checked in items:
        for varying in checked.summary.integer_varyings if checked.summary else ():
            if varying.span and _WRITER.of(varying.name).read(state) != "fragment":
                message = f"integers cannot be interpolated; declare '{varying.name}' as 'varying flat'"
                yield Problem(INVALID_VARYING, message, varying.span)
