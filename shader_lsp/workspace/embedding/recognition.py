"""What the text of a string shows: whether it is a shader, in which language and stage, and how much of one.

`code` is the text without comments, and with a name for each hole.
"""

import re
from enum import Enum

from shader_lsp.semantics.model.options import Stage
from shader_lsp.workspace.embedding.drafts import UNKNOWN
from shader_lsp.workspace.files.names import NAME_WORD

TAGS = {
    **{name: name for name in ("glsl", "wgsl", "hlsl")},
    **dict.fromkeys(("vert", "frag", "glslify"), "glsl"),
}
FOREIGN_TAGS = {
    "css",
    "html",
    "sql",
    "gql",
    "graphql",
    "md",
    "markdown",
    "js",
    "javascript",
    "json",
    "xml",
    "svg",
    "text",
}


class _AnyOf:
    """A search for a pattern that starts with a literal is many times as fast as one for a union."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = [*map(re.compile, patterns)]

    def search(self, code: str) -> bool:
        return any(each.search(code) for each in self._patterns)


_VECTOR = r"(?:[biud]?vec[234]|mat[234](?:x[234])?|[iu]?sampler[123]D\w*|samplerCube)"
_WGSL_VECTOR = r"\s*(?:vec[234]|mat[234]x[234])(?:[fiuh]\b|<[fiu]32>)"
_SIGNS = {
    "wgsl": _AnyOf(
        r"@(?:(?:vertex|fragment|compute)\b[^;{}]{0,200}?\bfn\s+\w+\s*\(|(?:group|binding)\s*\([^;{}]{1,100}\)\s*var\b)",
        rf":{_WGSL_VECTOR}",
        rf"->{_WGSL_VECTOR}",
        r"var<(?<!\wvar<)(?:uniform|storage|workgroup|private)\b",
    ),
    "glsl": _AnyOf(
        r"gl_(?<!\wgl_)[A-Z]\w+",
        r"precision(?<!\wprecision)\s+(?:high|medium|low)p\s+\w+\s*;",
        r"\A\s*#[ \t]*version[ \t]+\w[^\n]*\n[^;{]*[;{]",
        rf"\b(?:uniform|varying|attribute|in|out)\s+(?:\w+p\s+)?{_VECTOR}\s+\w+"
        r"|\b(?:uniform|varying|attribute)\s+(?:\w+p\s+)?(?:float|int)\s+\w+\s*;"
        rf"|\b{_VECTOR}\s+\w+\s*\([^;{{}}()]*\)\s*\{{|\w\s+\w+\s*\(\s*{_VECTOR}\s+\w+[^;{{}}()]*\)\s*\{{"
        rf"|\bvoid\s+main\s*\(\s*(?:void\s*)?\)\s*\{{[^{{}}]*?\b{_VECTOR}\b",
    ),
    "hlsl": _AnyOf(
        r":\s*(?:(?i:SV_)[A-Za-z]\w+|register\s*\(\s*[btsuc]\d)",
        r"cbuffer(?<!\wcbuffer)\s+\w+\s*[:{]",
        r"\[\s*numthreads\s*\(",
        r"\b(?:RW)?(?:Texture[123]D|StructuredBuffer)\s*<\s*\w+\s*>\s*\w+\s*[;:]",
    ),
}
_LOOSE_WGSL = re.compile(r"\bfn\s+\w+\s*\(|@\w+|\b(?:let|var)\b")
# Other languages that have a shader's words: C and its kin, Metal, OpenCL, ShaderLab, Godot's, markup and templates.
_FOREIGN = _AnyOf(
    r"#[ \t]*(?:include|import)[ \t]*<(?:\w+/)*"
    r"(?:c?std\w+|math|string|vector|iostream|metal_\w+|simd|glm|GL)\b(?:\.h\w*)?>",
    r"using\s+namespace\b",
    r"::(?:(?<=\bstd::)|(?<=\bglm::))",
    r"__(?:kernel|global|device)",
    r"\[\[(?:stage_in|buffer|position)\b",
    r"shader_type(?<!\wshader_type)\s",
    r"</\w+>",
    r"```",
)
_QUOTE = re.compile(r"^(?![ \t]*[#\[]).*?['\"`]", re.MULTILINE)
_START = re.compile(
    rf"(?:\s|{UNKNOWN}|#[ \t]*[a-z](?:\\\r?\n|.)*)*+"
    r"(?:[@\[]\w|\[\[|layout\s*\(|(?:enable|requires)\s+\w+\s*[;,]"
    r"|diagnostic\s*\(|const_assert\b|var\s*<"
    rf"|(?![A-Z][a-z]*\s+\w+\s+\w)(?:\w+(?:\s*(?:<[^;{{}}]*?>|\[\w*\]))?\s+){{1,6}}"
    r"\w+\s*(?:[;=({:\[]|,\s*\w+\s*[,;=]|\n))"
)
_ENTRY = {
    "glsl": re.compile(r"void\s+main(?:Image)?\b"),
    "wgsl": re.compile(r"@(?:vertex|fragment|compute)\b"),
    "hlsl": re.compile(r"(?i:\bSV_)|\bnumthreads\b|\bmain\s*\("),
}
_VERSION = re.compile(r"\s*#[ \t]*version\b")
_DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\r?\n|.)*", re.MULTILINE)
_BRACE = re.compile(r"[{}]")
_DECLARATION = re.compile(
    r"\b(?:uniform|varying|attribute|layout|struct|precision|cbuffer|fn|alias|override|enable|groupshared|static)\b|@"
    r"|\bvar\s*<|(?:^|[;}])\s*(?:\w+\s+)?(?:in|out)\s"
    r"|\b(?!else\b)\w[\w\]>]*\s+\w+\s*\([^()]*\)\s*(?::\s*\w+\s*)?\{|:\s*register\b"
)
_STATEMENT = re.compile(r"(?:^|[;}])\s*(?:(?:if|for|while|return|discard|let|loop|switch)\b|[\w.\[\]]+\s*[-+*/]?=)")
_STAGE_SIGNS = {
    Stage.COMPUTE: _AnyOf(r"local_size_x"),
    Stage.GEOMETRY: _AnyOf(r"max_vertices", r"EmitVertex"),
    Stage.TESS_CONTROL: _AnyOf(r"\(\s*vertices\s*="),
    Stage.TESS_EVALUATION: _AnyOf(r"gl_TessCoord"),
    Stage.VERTEX: _AnyOf(r"gl_(?:Position|PointSize|VertexI)"),
    Stage.FRAGMENT: _AnyOf(r"gl_(?:Frag|PointCoord)", r"discard"),
}
_STAGE_WORDS = {
    word: stage
    for stage, words in {
        Stage.VERTEX: "vertex vert vs vsh vshader vertexshader vsrc vsource",
        Stage.FRAGMENT: "fragment frag fs fsh fshader fragmentshader fsrc fsource pixel",
        Stage.GEOMETRY: "geometry geom gs",
        Stage.COMPUTE: "compute comp cs",
        Stage.TESS_CONTROL: "tesc tcs control",
        Stage.TESS_EVALUATION: "tese tes evaluation eval",
    }.items()
    for word in words.split()
}


class Shape(Enum):
    DECLARATIONS = 0
    STATEMENTS = 1
    OTHER = 2


def plain_language(code: str) -> str | None:
    """That of a string that plainly is a shader, or some of a shader's declarations."""
    if ";" not in code and "{" not in code:
        return None
    language = next((name for name, signs in _SIGNS.items() if signs.search(code)), None)
    if language is None or not _START.match(code) or _FOREIGN.search(code):
        return None
    has_quotes = any(each in code for each in "'\"`") and _QUOTE.search(code) and not has_version(code)
    return None if has_quotes else language


def likely_language(code: str) -> str:
    """That of a string that is said to be a shader."""
    shown = (name for name, signs in _SIGNS.items() if signs.search(code))
    return next(shown, "wgsl" if _LOOSE_WGSL.search(code) else "glsl")


def has_entry(code: str, language: str) -> bool:
    return _ENTRY[language].search(code) is not None


def has_version(code: str) -> bool:
    return _VERSION.match(code) is not None


def shape_of(code: str) -> tuple[Shape, int]:
    """For a fragment. With how many braces it leaves open."""
    code = _DIRECTIVE.sub("", code)
    outside, depth, done = list[str](), 0, 0
    for brace in _BRACE.finditer(code):
        if depth == 0:
            outside.append(code[done : brace.end()])
        depth += 1 if brace[0] == "{" else -1
        done = brace.start()
        if depth < 0:
            return Shape.OTHER, 0
    top = "".join(outside) + (code[done:] if depth == 0 else "")
    is_cut_short = code.rstrip()[-1:] not in ";{}" + UNKNOWN and not code.rstrip(" \t").endswith("\n")
    declares, executes = _DECLARATION.search(top), _STATEMENT.search(top)
    if is_cut_short or (declares and executes) or (top.strip() and ";" not in top and "{" not in top):
        return Shape.OTHER, 0
    return Shape.DECLARATIONS if declares or not top.strip() else Shape.STATEMENTS, depth


def named_stage(name: str) -> Stage | None:
    """The last word counts: `perVertexFragmentShader`."""
    stages = (_STAGE_WORDS.get(word.lower()) for word in reversed(NAME_WORD.findall(name)))
    return next(filter(None, stages), None)


def without_stage(name: str) -> str:
    return " ".join(word for word in map(str.lower, NAME_WORD.findall(name)) if word not in _STAGE_WORDS)


def shown_stages(code: str) -> list[Stage]:
    return [stage for stage, signs in _STAGE_SIGNS.items() if signs.search(code)]
