"""Declares the input that takes an output of the stage before."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from shader_lsp.ide.brackets import partner
from shader_lsp.ide.cursor import Cursor, own_items
from shader_lsp.ide.pipelines.interfaces import ARRAYED_INPUTS, ORDER, Interface, Port, interfaces
from shader_lsp.ide.pipelines.ports import feeder_of, port_conflicts
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.fixes.insertions import harmless_result, line_after, line_before, spares_others
from shader_lsp.ide.refactoring.speculative_edits import Replacement, Steps, computed
from shader_lsp.ide.scope import Scope
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Parameter, Variable
from shader_lsp.semantics.model.types import VOID, Array, Member, Struct, innermost
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic, Edit
from shader_lsp.source.spans import Span
from shader_lsp.source.text import LINE_BREAK, Location, indentation, line_break_of
from shader_lsp.syntax.nodes import Token

_DIRECTION = re.compile(
    r"^(?:[vfgp]s?_?)?(?:(?:in|out)(?:_|(?=[A-Z])|$))|^(?:[vfgio]|frag)(?:_|(?=[A-Z]))|_?(?:[iI]n|[oO]ut)$"
)
_INTERPOLATION = frozenset(("flat", "noperspective", "smooth", "centroid", "sample", "patch", "default-precision"))
_PLACEMENT = ("location", "component")


class _Link(NamedTuple):
    writer: Analysis
    earlier: Interface
    later: Interface


def input_fixes(analysis: Analysis, at: Location, error: Diagnostic | None, readers: Readers) -> Steps[list[Edit]]:
    """For the unknown name of an error. With none, and the entry point's name on that line: for each unread output."""
    own = [each for each in interfaces(analysis) if each.stage is not ORDER[0]]
    own = [each for each in own if error or (each.place.file.path, each.place.line) == (at.file.path, at.line)]
    fixes: dict[str, Edit] = {}
    for group in (yield from readers.other_stages(analysis)) if own else ():
        others = [(unit, each) for unit in group for each in interfaces(unit)]
        for later in own:
            before = [each for each in others if ORDER.index(each[1].stage) < ORDER.index(later.stage)]
            last = max((ORDER.index(each.stage) for _, each in before), default=0)
            for link in (_Link(unit, each, later) for unit, each in before if ORDER.index(each.stage) == last):
                yield None
                fixes |= {each.title: each for each in (yield from _fixes(analysis, link, error, readers))}
    return list(fixes.values())


def _fixes(analysis: Analysis, link: _Link, error: Diagnostic | None, readers: Readers) -> Steps[list[Edit]]:
    fixes = []
    fed = [feeder_of(each, link.earlier, link.later) for each in link.later.inputs]
    unread = {port.variable if _is_block(port) else port: port for port in link.earlier.outputs if port not in fed}
    for port in unread.values():
        written = port.variable.name if port.variable and _is_block(port) else port.name
        is_by_name = port.location is None and not port.semantic and not _is_block(port)
        name = (
            error.location.text
            if error
            else written
            if is_by_name
            else re.sub(r"(?<![a-z])out(?![a-z])", "in", written)
        )
        if name != written and (is_by_name or _stem(name) != _stem(written)):
            continue
        title = f"Declare the input '{name or port.name.partition('.')[0]}' of the {link.earlier.stage.words} stage"
        for edit in _declarations(analysis, link, port, name, error):
            is_fitting = yield from computed(partial(_is_fitting, analysis, link, edit, error))
            if is_fitting and (yield from spares_others(analysis, edit, readers)):
                fixes.append(Edit(title, *edit))
                break
    return fixes


def _stem(name: str) -> str:
    return _DIRECTION.sub("", name).replace("_", "").lower()


def _is_block(port: Port) -> bool:
    inner = port.variable and innermost(port.variable.type)
    return isinstance(inner, Struct) and inner.is_block


def _is_fitting(analysis: Analysis, link: _Link, edit: Replacement, error: Diagnostic | None) -> bool:
    after = harmless_result(analysis, [edit], error)
    later = (
        next((each for each in interfaces(after) if each.function.name == link.later.function.name), None)
        if after
        else None
    )
    if later is None or len(later.inputs) <= len(link.later.inputs):
        return False
    return len([*port_conflicts(link.earlier, later)]) <= len([*port_conflicts(link.earlier, link.later)])


def _declarations(
    analysis: Analysis, link: _Link, port: Port, name: str, error: Diagnostic | None
) -> Iterator[Replacement]:
    """The edits to try."""
    given = port.qualifiers
    layout = {
        key: value
        for key, value in {**given.layout, "location": port.location}.items()
        if key in _PLACEMENT and value is not None
    }
    qualifiers = Qualifiers(
        precision=given.precision, flags=given.flags & _INTERPOLATION, layout=layout, semantic=given.semantic
    )
    if port.variable and port.variable.qualifiers.storage is Storage.OUTPUT:
        for text in _globals(analysis, link, port, name, qualifiers):
            yield from dict.fromkeys(_among_globals(analysis, link.later, text, error))
        return
    struct = _input_struct(analysis, link.later, error)
    if struct and (edit := _member(analysis, link, port, struct, Member(name, port.type, None, qualifiers))):
        yield edit
    elif not (error and error.code == codes.UNKNOWN_MEMBER.name):
        parameter = Parameter(name, port.type, replace(qualifiers, storage=Storage.IN_PARAMETER))
        yield from _parameter(analysis, link, port, parameter)


def _globals(analysis: Analysis, link: _Link, port: Port, name: str, qualifiers: Qualifiers) -> Iterator[str]:
    is_arrayed = link.later.stage in ARRAYED_INPUTS and "patch" not in qualifiers.flags
    if _is_block(port):
        for checked in link.writer.module.items:
            for node in (
                each for each in checked.nodes if isinstance(each, tree.Declare) and each.variable is port.variable
            ):
                whole = link.writer.unit.locate(Span(checked.item.anchor, node.start, node.end))
                head = re.sub(r"\bout\b", "in", whole.text.rpartition("}")[0], count=1) if whole else ""
                ending = f" {name}{'[]' * is_arrayed};" if name else ";"
                yield LINE_BREAK.sub("\n", head) + "}" + ending
        return
    type_ = Array(port.type, None) if is_arrayed else port.type
    for flags in (qualifiers.flags, qualifiers.flags | {"flat"}):  # an integer needs it
        variable = Variable(name, type_, None, replace(qualifiers, storage=Storage.INPUT, flags=flags))
        text = f"{analysis.language.printer.variable(variable)};"
        yield from (text, re.sub(r"\bin\b", "varying", text, count=1))  # as versions before 1.30 have it


def _among_globals(analysis: Analysis, later: Interface, text: str, error: Diagnostic | None) -> Iterator[Replacement]:
    """After the last input; before the first function; or, where other stages share those, before the one in hand."""
    file, use = analysis.file, error.location.start if error else later.place.start
    items = [(checked, base) for checked, base in own_items(analysis) if base <= use]
    ends = [
        base + checked.item.tokens[-1].end
        for checked, base in items
        for node in checked.nodes
        if isinstance(node, tree.Declare) and node.variable.qualifiers.storage is Storage.INPUT
    ]
    unconditional = [
        each for each in ends if not re.match(r"[^\r\n]*\s*#\s*(?:el|endif)", file.text[each : each + 200])
    ]
    if unconditional:
        yield line_after(file, unconditional[-1], text)
    functions = [base for checked, base in items if checked.function_declarations] or [items[-1][1] if items else 0]
    yield from (line_before(file, each, text) for each in (functions[0], functions[-1]))


def _input_struct(analysis: Analysis, later: Interface, error: Diagnostic | None) -> Struct | None:
    taken = [each.type for each in later.function.parameters if not each.is_written and isinstance(each.type, Struct)]
    if error is None:
        return next(iter(taken), None)
    cursor = Cursor.at(analysis, error.location.start)
    around = cursor.expressions() if cursor and error.code == codes.UNKNOWN_MEMBER.name else []
    holders = [each.type for each in around[-1].children()] if around else []
    return next((each for each in taken if each in holders), None)


def _next_input(link: _Link, port: Port) -> Port | None:
    """Direct3D matches registers, so the inputs must be in the order of the outputs."""
    following = link.earlier.outputs[link.earlier.outputs.index(port) + 1 :]
    return next((each for each in link.later.inputs if feeder_of(each, link.earlier, link.later) in following), None)


def _member(analysis: Analysis, link: _Link, port: Port, struct: Struct, member: Member) -> Replacement | None:
    places = [analysis.unit.locate(each.span) for each in struct.members if each.span]
    if not places or not (last := places[-1]):
        return None
    text = analysis.language.printer.struct(Struct("_", (member,), None)).splitlines()[1].strip()
    file, indent = last.file, indentation(last.file.line_text(last.line))
    is_alone = len({each.line for each in (*places, analysis.declaration_of(struct)) if each}) > len(places)
    following = _next_input(link, port)
    if following and following.place in places and is_alone:
        return line_before(file, following.place.start, indent + text)
    closing = file.text.find("}", last.end)
    code = re.sub(r"//.*|/\*(?s:.*?)\*/", lambda found: " " * len(found[0]), file.text[last.end : closing]).rstrip()
    end = last.end + len(code)
    separator = "" if code.endswith(text[-1]) else text[-1]
    if is_alone and not separator and file.line_of(closing) > file.line_of(end):
        return line_after(file, end, indent + text)
    gap = line_break_of(file) + indent if is_alone else " "
    return Replacement(Location(file, end, end), separator + gap + text)


def _parameter(analysis: Analysis, link: _Link, port: Port, parameter: Parameter) -> Iterator[Replacement]:
    place = link.later.place
    cursor = Cursor.at(analysis, place.start) if place.file.path == analysis.file.path else None
    if cursor is None or Scope(analysis, place.start).lookup(parameter.name):
        return
    tokens = [each for item in cursor.segment.items for each in item.tokens if each.start > cursor.offset]
    text = analysis.language.printer.function(Function("_", (parameter,), VOID)).partition("(")[2][:-1]
    closing, following = partner(tokens, 0), _next_input(link, port)
    if closing is None:
        return
    last = tokens[closing - 1]
    commas = [at for at, each in enumerate(tokens[:closing]) if each.text == "," and _is_outermost(tokens, at)]
    earlier = [at for at in (0, *commas) if following and cursor.base + tokens[at].start < following.place.start]
    if earlier:
        offset, text = tokens[earlier[-1] + 1].start, f"{text}, "
    else:
        offset, text = last.end, {"(": "", ",": " "}.get(last.text, ", ") + text
    yield Replacement(Location(place.file, cursor.base + offset, cursor.base + offset), text)


def _is_outermost(tokens: list[Token], at: int) -> bool:
    return sum((each.text in "(<[") - (each.text in ")>]") for each in tokens[:at]) == 1
