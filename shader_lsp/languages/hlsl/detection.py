"""What HLSL text says of its context."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import ClassVar

from shader_lsp.languages.hlsl.syntax.lexer import LEXER
from shader_lsp.semantics.detection import Detection, defines_function
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.syntax.translation_unit import Unit

# Words in the heading of an entry point, in lower case. The first that is there decides.
_TELLING_WORDS = {
    "patchconstantfunc": Stage.TESS_CONTROL,
    "sv_domainlocation": Stage.TESS_EVALUATION,
    "domain": Stage.TESS_EVALUATION,
    "maxvertexcount": Stage.GEOMETRY,
    "outputtopology": Stage.MESH,
    "numthreads": Stage.COMPUTE,
    "earlydepthstencil": Stage.FRAGMENT,
    "sv_target": Stage.FRAGMENT,
    "sv_vertexid": Stage.VERTEX,
}


class HlslDetection(Detection):
    targets = (Target.D3D, Target.VULKAN)
    has_unmarked_entries = True
    signs = re.compile(
        r":\s*(?:(?i:SV_)\w+|register(?=\s*\())|\b(?:float|half|u?int)[1-4]?\s+\w+\s*:\s*[A-Z]\w*"
        r"|\bcbuffer\s+\w+|\[\[vk::\w+|\[(?:numthreads|shader)(?=\s*\()"
        r"|\b(?:RW)?(?:Texture[123]D|StructuredBuffer)\s*<"
    )
    lexer = LEXER
    dialects: ClassVar = {
        "Slang": re.compile(
            r"\n[ \t]*+(?:import|module|implementing|__include|__exported[ \t]+import)[ \t]+[\w.\"/-]+[ \t]*;"
        ),
    }

    def is_whole(self, code: str, entry: str | None) -> bool:
        return entry is not None and defines_function(code, entry)

    def used_stage(self, read: Callable[[], Unit], entry: str) -> tuple[Stage, str] | None:
        items = read().items
        for item in items:
            texts = [token.text for token in item.tokens]
            heading = texts[: texts.index("{")] if "{" in texts else []
            if (entry, "(") not in pairwise(heading):
                continue
            # A parameter may have one of these names, but then no `[` or `:` comes before it.
            tagged = (word for before, word in pairwise(heading) if before in "[:")
            words = {word.lower().rstrip("01234567"): word for word in tagged}
            if word := next((each for each in _TELLING_WORDS if each in words), None):
                launches = (token.text == "DispatchMesh" for each in items for token in each.tokens)
                if word == "numthreads" and any(launches):
                    return (Stage.TASK, "DispatchMesh") if "DispatchMesh" in texts else None
                return _TELLING_WORDS[word], words[word]
        return None


DETECTION = HlslDetection()
