"""What follows a `:` in a declaration: a semantic, a register, a `packoffset`, or the width of a bit-field."""

import re
from dataclasses import dataclass, field

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.rules import unknown_semantics
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.tables.rows import Row, rows_by_lower_name
from shader_lsp.semantics.layout import REGISTER
from shader_lsp.semantics.model.types import Type, innermost, is_error
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.syntax.nodes import ABSENT, NAME, Node

_REGISTER = re.compile(r"([a-zA-Z])(\d{1,10})?")
_SPACE = re.compile(r"space(\d{1,10})")
_PROFILE = re.compile(r"[vphdgc]s(_\w+)?")
_COMPONENTS = {letter: index for letters in ("xyzw", "rgba") for index, letter in enumerate(letters)}


@dataclass(slots=True)
class Annotations:
    semantic: Node = ABSENT
    register: Node = ABSENT
    letter: str = ""
    packoffset: Node = ABSENT
    width: Node = ABSENT
    for_all_profiles: dict[str, int] = field(default_factory=dict)  # the registers that name none, by letter
    layout: dict[str, int | None] = field(default_factory=dict)


def split_semantic(text: str) -> tuple[str, int]:
    """`TEXCOORD3` as its name, in lower case, and its index."""
    name = text.rstrip("0123456789")
    return name.lower(), int(text[len(name) :][:10] or 0)


def system_value(semantic: str) -> Row | None:
    return rows_by_lower_name("system_values").get(split_semantic(semantic)[0])


def read_annotations(context: Context, node: Node) -> Annotations:
    result = Annotations()
    for each in node.children:
        word = each.callee.text.lower() if each.kind == "call" else ""
        if each.kind == NAME:
            result.semantic = each
            unknown_semantics.note(context, each)
        elif word == "register":
            _read_register(context, each, result)
        elif word == "packoffset":
            _read_packoffset(context, each, result)
        elif word not in ("read", "write"):
            result.width = each
    return result


def _read_register(context: Context, call: Node, result: Annotations) -> None:
    arguments = call.items
    if has_profile := bool(len(arguments) > 1 and _PROFILE.fullmatch(arguments[0].text)):
        del arguments[0]
    if arguments and (space := _SPACE.fullmatch(arguments[-1].text)):
        result.layout |= {"space": int(space[1]), "set": int(space[1])}
        if not (arguments := arguments[:-1]):
            return
    slot, extra = (arguments or [call])[0], 0
    if slot.kind in ("index", "binary"):  # `t0[2]` and `t0 + 2` are both t2
        slot, offset = (slot.base, slot.index) if slot.kind == "index" else (slot.left, slot.right)
        extra = int(text) if (text := offset.text[:10]).isdecimal() else 0
    if context.version.compiler and slot.text.startswith("cb"):  # as in assembly; FXC passes over it
        return
    match = _REGISTER.fullmatch(slot.text)
    if match is None or len(arguments) > 1:
        culprit = arguments[1] if match else slot
        context.report(hlsl_codes.INVALID_REGISTER, culprit, "expected a register such as 't0' or 't0, space1'")
        return
    letter, number = match[1].lower(), int(match[2] or 0) + extra
    if not has_profile and result.for_all_profiles.setdefault(letter, number) != number:
        context.report(hlsl_codes.INVALID_REGISTER, slot, f"this already has another '{letter}' register")
    result.register, result.letter = slot, letter
    result.layout |= dict.fromkeys(("register", "binding"), number)


def _read_packoffset(context: Context, call: Node, result: Annotations) -> None:
    place = call.items[-1] if call.items else call.callee
    slot, letter = (place.base, place.name.text) if place.kind == "field" else (place, "x")
    match = _REGISTER.fullmatch(slot.text)
    if len(call.items) != 1 or match is None or match[1] not in "cC" or letter not in _COMPONENTS:
        context.report(hlsl_codes.INVALID_REGISTER, call, "expected an offset such as 'c1' or 'c1.y'")
        return
    if result.packoffset is not ABSENT:
        context.report(hlsl_codes.IGNORED_QUALIFIER, call, "only one 'packoffset' counts")
    result.packoffset = call
    result.layout["offset"] = int(match[2] or 0) * REGISTER + _COMPONENTS[letter] * 4


def check_register(context: Context, annotations: Annotations, type_: Type, letters: str = "") -> None:
    """`letters` are those that suit, where the type does not tell."""
    if annotations.register is ABSENT or is_error(type_) or objects.tag_of(innermost(type_), "effect"):
        return
    letters = letters or objects.tag_of(innermost(type_), "register")
    if letters and annotations.letter not in letters + objects.tag_of(innermost(type_), "tolerates"):
        message = f"this needs a {listed(repr(letter) for letter in letters)} register, not '{annotations.letter}'"
        context.report(hlsl_codes.INVALID_REGISTER, annotations.register, message)


def refuse(context: Context, annotations: Annotations, what: str, *allowed: str) -> None:
    """Reports the annotations that `what` cannot have."""
    if annotations.semantic is annotations.register is annotations.packoffset is annotations.width is ABSENT:
        return
    for word, code in (("semantic", hlsl_codes.INVALID_SEMANTIC), ("register", None), ("packoffset", None)):
        node = getattr(annotations, word)
        if node is not ABSENT and node.end > node.start and word not in allowed:
            context.report(code or hlsl_codes.INVALID_REGISTER, node, f"{what} cannot have a {word}")
    if annotations.width is not ABSENT and "width" not in allowed:
        context.report(codes.SYNTAX_ERROR, annotations.width, "expected a semantic, 'register' or 'packoffset'")
