"""The words that can follow in an effect: states and their values, profiles, and the names of annotations."""

from collections.abc import Sequence

from shader_lsp.languages.hlsl.effects.state_table import ANNOTATION, PASS, SAMPLER, block_of, state_table
from shader_lsp.languages.hlsl.tables import builtins, objects
from shader_lsp.languages.hlsl.version import LanguageVersion
from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind, candidates_named

_PROFILES = (
    *(
        f"{stage}s_{model}"
        for stage in "vp"
        for model in ("2_0", "3_0", "4_0_level_9_1", "4_0_level_9_3", "4_0", "4_1")
    ),
    *(f"{stage}s_5_0" for stage in "vpghdc"),
    "vs_1_1",
    "gs_4_0",
)
_BOUNDS = (";", "{", "}")


def effect_words(before: Sequence[str], version: LanguageVersion) -> Sequence[CompletionCandidate] | None:
    """None in ordinary code."""
    assert version.compiler
    if before[-1:] == ["compile"] or before[-2:] == ["CompileShader", "("]:
        return candidates_named(_PROFILES, NameKind.CONSTANT)
    table = state_table(version.compiler.states)
    block, start = _open_block(before, version)
    rows = table.blocks.get(block)
    if not rows:
        return None
    start = next((index + 1 for index in range(len(before) - 1, start, -1) if before[index] in _BOUNDS), start + 1)
    statement = before[start:]
    if not statement:
        return [CompletionCandidate(row.name, NameKind.ATTRIBUTE, "", row.documentation) for row in rows.values()]
    row = rows.get(statement[0].lower())
    if row and statement[-1] in ("=", "|") and (words := table.words.get(row.tags.get("takes", ""))):
        return None if "counts" in row.tags else candidates_named(dict.fromkeys(words.values()), NameKind.CONSTANT)
    return None


def _open_block(before: Sequence[str], version: LanguageVersion) -> tuple[str, int]:
    """The kind of the innermost open block, and the index of its `{` or `<`."""
    depth, is_in_statement = 0, True
    for index in range(len(before) - 1, 1, -1):
        text = before[index]
        depth += (text == "}") - (text == "{")
        if depth < 0:
            return _block_at(before, index, version), index
        if text == ">" and before[index - 1] == ";":
            is_in_statement = False
        elif text == "<" and is_in_statement and not depth and _opens_annotations(before, index):
            return ANNOTATION, index
    return "", 0


def _opens_annotations(before: Sequence[str], index: int) -> bool:
    is_declared = (
        before[index - 1].isidentifier() and before[index - 2].isidentifier() and before[index - 2] != "return"
    )
    return is_declared and (index + 1 == len(before) or "=" in before[index + 2 : index + 4])


def _block_at(before: Sequence[str], brace: int, version: LanguageVersion) -> str:
    assert version.compiler
    if before[brace - 1] == "sampler_state":
        return SAMPLER
    end = brace
    if before[brace - 2 : brace] == [";", ">"]:
        end = next((index for index in range(brace - 3, 0, -1) if before[index] == "<"), 0)
    start = next((index + 1 for index in range(end - 1, -1, -1) if before[index] in _BOUNDS), 0)
    heading = [each for each in before[start:end] if each not in ("uniform", "shared", "static")]
    if not heading or ("(" in heading and "register" not in heading) or "=" in heading:
        return ""
    if heading[0].lower() == "pass":
        return PASS
    row = builtins.object_row(heading[0], version)
    return block_of(version.compiler, objects.object_type(row)) if row else ""
