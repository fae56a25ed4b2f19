"""A linked program as one file of plain WGSL."""

from collections.abc import Hashable, Iterator
from itertools import chain, count, groupby

from shader_lsp.languages.wgsl.modules.checking import Checked
from shader_lsp.languages.wgsl.syntax.item_dependencies import DIRECTIVES
from shader_lsp.languages.wgsl.tables.compilers import NAGA
from shader_lsp.semantics.model.symbols import Function, Role, Variable
from shader_lsp.source.environment import is_key
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location, indentation
from shader_lsp.syntax.nodes import Token, spell
from shader_lsp.syntax.translation_unit import Unit


def linked_lines(unit: Unit, items: list[Checked]) -> Iterator[tuple[str, Location | None]]:
    """The directives, what the root uses of other modules, and then the root as it is written."""
    names = _new_names(items)
    directives = {spell(each.item.tokens): each for each in items[::-1] if each.item.state.kind in DIRECTIVES}
    declarations = [each for each in items if each.item.state.kind not in (*DIRECTIVES, "")]
    own = sorted((each for each in declarations if not each.item.state.prefix), key=lambda each: _start(unit, each))
    heading = None
    for checked in (*reversed(directives.values()), *(each for each in declarations if each.item.state.prefix), *own):
        module = checked.item.state.prefix.removesuffix("::") or "the root"
        if checked.item.state.kind not in DIRECTIVES and module != heading and len(own) < len(declarations):
            yield f"// From {(heading := module)}", None
        yield from _lines(unit, checked, names)


def _start(unit: Unit, checked: Checked) -> int:
    place = unit.locate(Span(checked.item.anchor, checked.item.tokens[0].start, checked.item.tokens[0].end))
    return place.start if place else 0


def _identity(meaning: object) -> Hashable:
    function = meaning[0] if isinstance(meaning, tuple) else meaning
    return function.name if isinstance(function, Function) and not function.operation else id(meaning)


def _new_names(items: list[Checked]) -> dict[Hashable, str]:
    """A global keeps its name unless another, or a local or a built-in, has it. The root's come first."""
    declared = [(key, each) for checked in items for key, each in checked.declared.items() if not is_key(key)]
    globals_ = {id(meaning) for _, meaning in declared}
    defined = (each.symbol for checked in items for each in checked.references if each.role is Role.DEFINITION)
    taken = {each.name for each in defined if isinstance(each, Variable) and id(each) not in globals_}
    words = {token.text for checked in items for token in checked.item.tokens}
    is_alone = not any("::" in key for key, _ in declared)
    names: dict[Hashable, str] = {}
    for key, meaning in sorted(declared, key=lambda pair: "::" in pair[0]):
        module, _, name = key.rpartition("::")
        if not is_alone and (NAGA.declares(name) or (module and name in taken)):
            stem = module.rpartition("::")[2]
            stem = f"{stem if stem.isidentifier() else 'linked'}_{name}".lstrip("_")
            choices = chain([stem], (f"{stem}_{number}" for number in count(2)))
            name = next(each for each in choices if each not in words and each not in taken)
        taken.add(name)
        names[_identity(meaning)] = name
    return names


def _lines(unit: Unit, checked: Checked, names: dict[Hashable, str]) -> Iterator[tuple[str, Location | None]]:
    renamed = {each.end: name for each in checked.references if (name := names.get(_identity(each.symbol)))}
    placed = [
        (Token(token.kind, renamed.get(token.end, token.text), token.start, token.end, token.spelled), place)
        for token in checked.item.tokens
        if token.text and (place := unit.locate(Span(checked.item.anchor, token.start, token.end)))
    ]
    for _, group in groupby(placed, lambda entry: entry[1].line):
        tokens, places = zip(*group, strict=True)
        yield indentation(places[0].file.line_text(places[0].line)) + spell(tokens), places[0]
