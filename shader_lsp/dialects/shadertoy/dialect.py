"""What Shadertoy puts before a tab: its uniforms, and the Common tab."""

from pathlib import PurePath

from shader_lsp.dialects import bundlers
from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.markers import blanked
from shader_lsp.dialects.preludes import global_words, prelude
from shader_lsp.dialects.project_files import text_of
from shader_lsp.dialects.setup import Guess, Setup
from shader_lsp.dialects.shadertoy.detection import ENTRIES, is_common, tabs_beside
from shader_lsp.semantics.model.options import Stage

_CHANNEL_TYPES = [Guess(f"iChannel{n}", f"CHANNEL{n}", kind) for n in range(4) for kind in ("samplerCube", "sampler3D")]


class Shadertoy(Dialect):
    called_functions = ENTRIES

    def setup(self, site: Site) -> Setup:
        # A shader that includes the tab itself is for a tool that does not add it.
        beside = [] if site.program or is_common(site.path) else filter(is_common, tabs_beside(site.path))
        common = [
            each for each in beside if PurePath(each).stem not in site.code and each not in (site.preludes or ())
        ][:1]
        shared = "".join(text_of(each) for each in common)
        declared = global_words(site.code) | global_words(blanked(shared))
        return Setup(
            stage=Stage.FRAGMENT,
            default_version="300 es",
            preludes=(prelude(__file__, "shadertoy.glsl", declared), *((each, None) for each in common)),
            guesses=tuple(guess for guess in _CHANNEL_TYPES if guess.name in site.code),
            preprocessor=bundlers.Bundler() if bundlers.SIGN.search("\n" + site.code) else None,
        ).overridden_by(bundlers.packages_setup(site.path, site.code))


DIALECT = Shadertoy()
