"""No damage to a shader makes any part of the product fail. SHADER_LSP_FUZZ_ROUNDS makes the run longer."""

import os
import random
from pathlib import Path

import pytest

from shader_lsp.api.views import VIEWS
from shader_lsp.ide.diagnostics.collect import diagnostics
from shader_lsp.workspace.files.names import language_from_name
from tests.support.mutations import mutated
from tests.support.snippets import Shader

EXAMPLES = {path.name: path.read_text("utf-8") for path in sorted((Path(__file__).parents[1] / "examples").iterdir())}
ROUNDS = int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "80"))


@pytest.mark.parametrize("name", [*filter(language_from_name, EXAMPLES)])
def test_mutated_shaders_are_answered(name):
    rng, shader, faulty = random.Random(name), Shader(EXAMPLES[name], name, EXAMPLES), 0
    relatives = [text for other, text in EXAMPLES.items() if language_from_name(other) == language_from_name(name)]
    for _ in range(ROUNDS):
        shader.set_text(text := mutated(EXAMPLES[name], rng, rng.choice(relatives)))
        found = diagnostics(shader.analysis, hints=True)
        assert not [each.message for each in found if each.code == "internal-error"], text
        assert all(0 <= at.start <= at.end <= len(at.file.text) for at in (each.location for each in found)), text
        for view in VIEWS.values():
            listing = view(shader.analyzed)
            assert len(listing.lines) == len(listing.sources) and "shader-lsp failed" not in listing.text, text
        faulty += bool(found)
    assert faulty > ROUNDS / 4
