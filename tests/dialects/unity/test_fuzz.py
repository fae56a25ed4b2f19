"""No damage to a Unity file makes anything fail, or leaves a trace. SHADER_LSP_FUZZ_ROUNDS makes the run longer."""

import os
import random
from contextlib import suppress

import pytest

from shader_lsp.api.analyzed_file import analyze
from shader_lsp.api.container_formatting import FormattedContainer
from shader_lsp.api.documents import document_diagnostics
from shader_lsp.formatting.errors import FormatError
from shader_lsp.formatting.style import Style
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace
from tests.support.mutations import mutated
from tests.support.unity import LIT

ROUNDS = int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "80")) // 2
COMPUTE = """#pragma kernel Fill
#pragma kernel Clear VALUE=0
#pragma multi_compile _ WIDE
#ifndef VALUE
#define VALUE 1
#endif
RWTexture2D<float4> Result;
float4 value() { return VALUE; }
[numthreads(8, 8, 1)] void Fill(uint3 id : SV_DispatchThreadID) { Result[id.xy] = value(); }
[numthreads(8, 8, 1)] void Clear(uint3 id : SV_DispatchThreadID) { Result[id.xy] = value() * Result.Length.x; }
"""


def observed(workspace, file):
    cut = workspace.cut(file, Settings())
    programs = [analyze(workspace, each.file, Settings()) for each in cut.parts.values()]
    found = document_diagnostics(workspace, cut, Settings(), [(it, it.diagnostics(hints=True)) for it in programs])
    with suppress(FormatError):
        layout = cut.container.layout()
        assert "".join(FormattedContainer(file, layout, Style()).text.split()) == "".join(file.text.split())
    places = [each.location for each in found]
    assert all(0 <= at.start <= at.end <= len(at.file.text) for at in places), file.text
    return [(each.code, each.message, at.file.path, at.start, at.end) for each, at in zip(found, places, strict=True)]


@pytest.mark.parametrize(("name", "sound"), [("a.shader", LIT), ("a.compute", COMPUTE)], ids=["shader", "compute"])
def test_mutated_files_give_what_a_fresh_analysis_does(project, name, sound):
    rng, workspace, text, faulty = random.Random(name), Workspace(), sound, 0
    for _ in range(ROUNDS):
        text = mutated(rng.choice([text, sound, sound]), rng, LIT + COMPUTE)
        file = SourceFile(str(project.root / "Assets" / name), text)
        found = observed(workspace, file)
        assert "internal-error" not in [each[0] for each in found], text
        assert found == observed(Workspace(), file), text
        faulty += any(not each[0].startswith("unused") for each in found)
    assert faulty > ROUNDS / 4
