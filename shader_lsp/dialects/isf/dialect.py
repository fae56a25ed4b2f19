"""Declares what an ISF host would: its own uniforms, and one for each input, imported image and pass."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.isf.detection import HEADER, INVALID_HEADER
from shader_lsp.dialects.preludes import global_words, prelude
from shader_lsp.dialects.project_files import text_of
from shader_lsp.dialects.setup import Omitted, Setup
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location

_IMAGE = "sampler2D"
_TYPES = {
    "event": "bool",
    "bool": "bool",
    "long": "int",
    "float": "float",
    "point2D": "vec2",
    "color": "vec4",
    "cube": "samplerCube",
    **dict.fromkeys(("image", "audio", "audioFFT"), _IMAGE),
}
_BESIDE_IMAGE = {"imgRect": "vec4", "imgSize": "vec2", "flip": "bool", "normTexCoord": "vec2", "texCoord": "vec2"}
# The reference hosts overlook these. Spaces take their place, so that offsets stay.
_LAST_COMMA = re.compile(r'("(?:\\.|[^"\\])*+")|,(?=\s*[\]}])')
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def _parsed(header: str) -> object:
    """Raises ValueError."""
    try:
        return json.JSONDecoder(strict=False).raw_decode(_LAST_COMMA.sub(lambda match: match[1] or " ", header))[0]
    except RecursionError:
        raise json.JSONDecodeError("It is nested too deeply", header, 0) from None


def _entries(header: Mapping[str, object], key: str) -> list[Mapping[str, object]]:
    """Each may be a list of names, a list of objects, or an object keyed by name."""
    given = header.get(key)
    if isinstance(given, dict):
        return [{**(each if isinstance(each, dict) else {}), "NAME": name} for name, each in given.items()]
    return [each if isinstance(each, dict) else {"NAME": each} for each in given] if isinstance(given, list) else []


def _uniforms(header: Mapping[str, object]) -> Iterator[tuple[object, str | None]]:
    yield from ((each.get("NAME"), _TYPES.get(str(each.get("TYPE")))) for each in _entries(header, "INPUTS"))
    yield from ((each.get("TARGET"), _IMAGE) for each in _entries(header, "PASSES"))
    for each in (*_entries(header, "IMPORTED"), *_entries(header, "PERSISTENT_BUFFERS")):
        yield each.get("NAME"), _TYPES.get(str(each.get("TYPE")), _IMAGE)


class Isf(Dialect):
    def setup(self, site: Site) -> Setup:
        own = HEADER.match(site.text)
        match = own or HEADER.match(text_of(str(PurePath(site.path).with_suffix(".fs"))))
        try:
            header = _parsed(match[1]) if match else None
        except ValueError:
            header = None
        named = _uniforms(header) if isinstance(header, dict) else ()
        uniforms = {name: type_ for name, type_ in named if isinstance(name, str) and _NAME.fullmatch(name)}
        for name in [name for name, type_ in uniforms.items() if type_ == _IMAGE]:
            uniforms |= {f"_{name}_{suffix}": type_ for suffix, type_ in _BESIDE_IMAGE.items()}
        inputs = "".join(f"uniform {type_} {name};\n" for name, type_ in uniforms.items() if type_)
        # Hosts run it as GLSL 1.20, 3.30 or ES, so no version is assumed.
        return Setup(
            stage=Stage.VERTEX if "_vertShaderInit" in site.code else Stage.FRAGMENT,
            preludes=(prelude(__file__, "isf.glsl", global_words(site.code) | set(uniforms)), ("<ISF inputs>", inputs)),
            omitted=Omitted.NOTHING if header is not None and all(uniforms.values()) else Omitted.DECLARATIONS,
        )

    def diagnostics(
        self, analysis: Analysis, found: list[Diagnostic], virtual_paths: Mapping[str, str]
    ) -> Iterator[Diagnostic]:
        if match := HEADER.match(analysis.file.text):
            try:
                _parsed(match[1])
            except json.JSONDecodeError as error:
                start = match.start(1) + error.pos
                message = f"this is not JSON: {error.msg[0].lower()}{error.msg[1:]}"
                yield Diagnostic(
                    INVALID_HEADER.name, INVALID_HEADER.severity, message, Location(analysis.file, start, start + 1)
                )
            except ValueError:  # a number too long to convert
                pass
        yield from found


DIALECT = Isf()
