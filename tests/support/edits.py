"""The promise behind all caching: after any edits, the result is that of a fresh analysis."""

import random
import re

from shader_lsp.api.views import VIEWS
from shader_lsp.ide.hover.describe import hover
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
