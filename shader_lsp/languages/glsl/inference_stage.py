"""Tells a GLSL shader's stage from the built-ins and qualifiers that it uses."""

from functools import lru_cache

from shader_lsp.languages.glsl import builtins
from shader_lsp.semantics.options import Stage
from shader_lsp.syntax.nodes import NAME
from shader_lsp.syntax.unit import Unit

_ALL = frozenset(Stage)
# A shader of these stages must declare its primitives or patches, so one that does not is of another stage.
_DECLARING = {
    Stage.TESS_CONTROL: {"vertices"},
    Stage.TESS_EVALUATION: {"triangles", "quads", "isolines"},
    Stage.GEOMETRY: {"max_vertices"},
    Stage.MESH: {"max_primitives"},
}
_WORK_GROUPS = frozenset([Stage.COMPUTE, Stage.TASK, Stage.MESH])
_LAYOUTS = {
    **dict.fromkeys(("local_size_x", "local_size_y", "local_size_z", "local_size_x_id"), _WORK_GROUPS),
    "vertices": frozenset([Stage.TESS_CONTROL]),
    "triangles": frozenset([Stage.TESS_EVALUATION, Stage.GEOMETRY, Stage.MESH]),
    "quads": frozenset([Stage.TESS_EVALUATION]),
    "isolines": frozenset([Stage.TESS_EVALUATION]),
    "max_vertices": frozenset([Stage.GEOMETRY, Stage.MESH]),
    "max_primitives": frozenset([Stage.MESH]),
    "early_fragment_tests": frozenset([Stage.FRAGMENT]),
}
_KEYWORDS = {
    "attribute": frozenset([Stage.VERTEX]),
    "discard": frozenset([Stage.FRAGMENT]),
    "taskPayloadSharedEXT": frozenset([Stage.TASK, Stage.MESH]),
}


@lru_cache(maxsize=4096)
def _stages_with(name: str) -> frozenset[Stage]:
    gates = list(builtins.symbol_gates(name))
    return frozenset().union(*(gate.stages or _ALL for gate in gates)) or _ALL


def _evidence(unit: Unit) -> dict[str, frozenset[Stage]]:
    found = {}
    for item in unit.items:
        in_layout = False
        for token, following in zip(item.tokens, item.tokens[1:], strict=False):
            text = token.text
            in_layout = text == "layout" or (in_layout and text != ")")
            if in_layout and text in _LAYOUTS:
                found[text] = _LAYOUTS[text]
            elif text in _KEYWORDS and token.kind != NAME:
                found[text] = _KEYWORDS[text]
            elif text.startswith("gl_") or (token.kind == NAME and following.text == "("):
                found[text] = _stages_with(text)
    return found


def used_stage(unit: Unit) -> tuple[Stage, str] | None:
    evidence = _evidence(unit)
    fitting = set(_ALL.intersection(*evidence.values()))
    if len(fitting) > 1:
        fitting -= {stage for stage, words in _DECLARING.items() if words.isdisjoint(evidence)}
    if fitting == {Stage.COMPUTE, Stage.TASK}:  # a task shader would have launched meshes
        fitting = {Stage.COMPUTE}
    if len(fitting) != 1:
        return None
    return fitting.pop(), min(evidence, key=lambda word: len(evidence[word]))
