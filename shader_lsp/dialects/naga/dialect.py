"""It only chooses the compiler. The language knows what each accepts."""

from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.setup import Setup
from shader_lsp.dialects.wgsl_hosts import NAGA


class Naga(Dialect):
    def setup(self, site: Site) -> Setup:
        return Setup(switches=NAGA)


DIALECT = Naga()
