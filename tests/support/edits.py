"""The promise behind all caching: after any edits, the result is that of a fresh analysis."""

import random
import re

from shader_lsp.api.views import VIEWS
from shader_lsp.ide.cursor import own_items
from shader_lsp.ide.hover.describe import hover
from shader_lsp.semantics.model import tree
from tests.support.snippets import Shader

_PIECE = re.compile(r"\w+|\s+|.")
_COMMON_FRAGMENTS = ["{", "}", "(", ")", ";", ",", "\n", "/*", "*/", "//", " ", "[", "]", "=", "1", "é", "\r\n"]


def _edited(text, rng, fragments):
    pieces, lines = _PIECE.findall(text) or [""], text.splitlines(keepends=True) or [""]
    at, line = rng.randrange(len(pieces)), rng.randrange(len(lines))
    match rng.randrange(7):
        case 0:
            del pieces[at : at + rng.randint(1, 3)]
        case 1:
            pieces.insert(at, rng.choice(fragments + _COMMON_FRAGMENTS))
        case 2:
            pieces[at] = rng.choice(pieces)
        case 3:
            pieces = lines[:line] + lines[line + 1 :]
        case 4:
            pieces = [*lines[:line], rng.choice(lines), *lines[line:]]
        case _:
            pieces = [*lines[:line], rng.choice(fragments) + "\n", *lines[line:]]
    return "".join(pieces)


def _place(location):
    return location and (location.file.path, location.start, location.end)


def observed(shader, offsets):
    """All that a user can see of an analysis."""
    diagnostics = [
        (
            each.code,
            each.message,
            _place(each.location),
            [(note.message, _place(note.location)) for note in each.related],
        )
        for each in shader.diagnostics
    ]
    listings = [VIEWS[name](shader.analyzed) for name in ("tree", "preprocessed", "layout")]
    views = [(listing.lines, list(map(_place, listing.sources))) for listing in listings]
    hovers = [
        found and (found.parts, _place(found.location)) for found in (hover(shader.analysis, at) for at in offsets)
    ]
    return diagnostics, views, hovers


def check_random_edits(seed, name, files, fragments, steps=25, **settings):
    """Edits `files[name]` and its headers at random. `fragments` are bits of the language to drop in."""
    rng, texts = random.Random(seed), dict(files)
    shader = Shader(texts[name], name, texts, **settings)
    for step in range(steps):
        target = name if rng.random() < 0.75 else rng.choice(sorted(texts))
        # Going back to the sound text now and then keeps the edits from piling up into mere noise.
        texts[target] = files[target] if rng.random() < 0.25 else _edited(texts[target], rng, fragments)
        shader.write(target, texts[target])
        shader.set_text(texts[name])
        offsets = [rng.randrange(len(shader.text) + 1) for _ in range(6)]
        context = f"seed {seed}, step {step}:\n{texts[target]}"
        assert "internal-error" not in shader.codes, context
        assert observed(shader, offsets) == observed(Shader(texts[name], name, texts, **settings), offsets), context


def _shape(node):
    return node.kind, node.text, node.start, node.end, [_shape(child) for child in node.children]


def everything(shader):
    """What a user can see, and the tokens, trees and references that further features work from."""
    analysis, inside = shader.analysis, []
    for checked, base in own_items(analysis):
        references = [
            (each.start, each.end, each.role, _place(analysis.declaration_of(each.symbol)))
            for each in checked.references
        ]
        nodes = [
            (type(node), node.start, node.end, _place(analysis.declaration_of(getattr(node, "variable", None))))
            for root in checked.nodes
            for node in tree.walk(root)
        ]
        calls = [(callee.name, span[1:]) for _, callee, span in checked.calls]
        inside += base, list(map(_shape, checked.item.tokens)), _shape(checked.item.tree), references, nodes, calls
    for segment, _ in analysis.unit.own_placements():
        inside += segment.expanded, segment.inactive, sorted((use.name.start, use.end) for use in segment.macro_uses)
    hints = [(each.code, each.message, _place(each.location)) for each in shader.analyzed.diagnostics(hints=True)]
    return observed(shader, []), hints, inside


def _type(shader, lines, at, margin, statement, rng, files):
    """Types a new line a few characters at a time, so that most versions have a syntax error."""
    reused, ends = 0, sorted(rng.sample(range(len(statement) + 1), min(len(statement), 4)))
    for end in ends:
        closers = ")" * (statement[:end].count("(") - statement[:end].count(")")) * rng.randrange(2)
        shader.set_text("".join([*lines[:at], f"{margin}{statement[:end]}{closers}\n", *lines[at:]]))
        reused += any(checked.log for checked in shader.analysis.rechecked)
        assert everything(shader) == everything(Shader(shader.text, shader.name, files, lints=True)), shader.text
    return reused


def check_statement_edits(seed, name, text, statements, steps, files=None):
    """Edits the indented lines of a text at random. Gives how many of the edits could reuse statements."""
    rng, original, reused = random.Random(seed), text.splitlines(keepends=True), 0
    shader, lines = Shader(text, name, files, lints=True), original[:]
    for step in range(steps):
        before, indented = lines[:], [index for index, line in enumerate(lines) if line[0] in " \t"]
        at = rng.choice(indented)
        near = lines[rng.choice([each for each in indented if abs(each - at) < 12])]
        margin = lines[at][: -len(lines[at].lstrip(" \t"))]
        if rng.random() < 0.15:
            reused += _type(shader, lines, at, margin, rng.choice([near.strip(), *statements]), rng, files)
        match rng.randrange(6):
            case 0:
                del lines[at]
            case 1:
                lines.insert(at, near)
            case 2:
                lines[at] = _edited(lines[at][:-1], rng, statements) + "\n"
            case _:
                lines.insert(at, f"{margin}{rng.choice(statements)}\n")
        for version in (lines, before) if rng.random() < 0.3 else (lines,):
            shader.set_text("".join(version))
            reused += any(checked.log for checked in shader.analysis.rechecked)
            fresh = Shader(shader.text, name, files, lints=True)
            assert everything(shader) == everything(fresh), f"seed {seed}, step {step}:\n{shader.text}"
        lines = before if shader.analysis.unit.problems or version is before else lines
        if rng.random() < 0.2:  # one directive in a function is enough to rule out all reuse
            shader.set_text("".join(lines := original[:]))
    return reused
