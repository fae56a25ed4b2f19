"""WebGL 1, unless a library stands between the code and the browser."""

import re
from dataclasses import replace

from shader_lsp.dialects import npm
from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.importing_scripts import script_setup
from shader_lsp.dialects.setup import Setup
from shader_lsp.dialects.web import web_setup

# These rewrite a shader for WebGL 2, and answer `#include` from libraries of their own.
_CONVERTERS = re.compile(r"@?(?:babylonjs|pixi|playcanvas|cesium|luma\.gl|deck\.gl|maplibre|mapbox|cocos|ogl\b).*")


class WebGl(Dialect):
    def setup(self, site: Site) -> Setup:
        imports = site.program.clues.get("imports", "").split() if site.program else []
        is_converted = any(map(_CONVERTERS.fullmatch, (*imports, *npm.dependencies(site.path))))
        setup = web_setup(site, may_be_converted=is_converted).overridden_by(script_setup(site))
        return replace(setup, harmless_codes=("missing-include",)) if is_converted else setup


DIALECT = WebGl()
