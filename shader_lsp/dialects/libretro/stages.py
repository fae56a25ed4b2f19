"""The host pastes in all includes before it splits the text, so a stage may start in one file and end in another."""

from dataclasses import dataclass

from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.environment import Key
from shader_lsp.syntax.nodes import STRING, Token
from shader_lsp.syntax.preprocessing.hooks import HostPreprocessor
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import IncludeRequest

# RetroArch has the first two. Other engines took the pragma up, and added to it.
STAGES = {
    "vertex": Stage.VERTEX,
    "fragment": Stage.FRAGMENT,
    "vert": Stage.VERTEX,
    "frag": Stage.FRAGMENT,
    "geometry": Stage.GEOMETRY,
    "compute": Stage.COMPUTE,
    "comp": Stage.COMPUTE,
}
_SECTION = Key[str]("libretro section")


@dataclass(frozen=True, slots=True)
class StageFilter(HostPreprocessor):
    stage: str = ""

    def takes(self, line: list[Token], preprocessor: Preprocessor) -> bool:
        words = [token.text for token in line[:3]]
        if words == ["#", "pragma", "stage"]:
            preprocessor.environment.set_state(_SECTION, line[-1].text)
            return True
        if words == ["#", "pragma", "include_optional"] and line[-1].kind == STRING:
            request = IncludeRequest(line[-1].text[1:-1], False, preprocessor.span(line[-1]))
            if preprocessor.find(request).file:
                preprocessor.include(request)
            return True
        if words[:2] == ["#", "include"] or preprocessor.environment.state(_SECTION) in (None, self.stage):
            return False
        preprocessor.segment.inactive.append((line[0].start, line[-1].end))
        return True
