"""The read-only views of a shader, by the names that the server and the command line use."""

from collections.abc import Callable

from shader_lsp.ide.views.layout import layout_view
from shader_lsp.ide.views.listing import Listing
from shader_lsp.ide.views.preprocessed import preprocessed_view
from shader_lsp.ide.views.tree import tree_view
from shader_lsp.semantics.analysis import Analysis

# The back end is imported when it is first asked for, so that checking never pays for it.


def _ir(analysis: Analysis) -> Listing:
    from shader_lsp.ide.views.backend import ir_view

    return ir_view(analysis)


def _spirv(analysis: Analysis) -> Listing:
    from shader_lsp.ide.views.backend import spirv_view

    return spirv_view(analysis)


def _compiler(analysis: Analysis) -> Callable[[], Listing]:
    from shader_lsp.ide.views.external_compilers import compiler_view

    return compiler_view(analysis)


def _metal(analysis: Analysis) -> Callable[[], Listing]:
    from shader_lsp.ide.views.external_compilers import metal_view

    return metal_view(analysis)


VIEWS: dict[str, Callable[[Analysis], Listing]] = {
    "tree": tree_view,
    "preprocessed": preprocessed_view,
    "layout": layout_view,
    "ir": _ir,
    "spirv": _spirv,
}
# These run another program. Each takes what it needs from the analysis, and gives the rest of the work to do elsewhere.
OUTSIDE_VIEWS: dict[str, Callable[[Analysis], Callable[[], Listing]]] = {"compiler": _compiler, "metal": _metal}
