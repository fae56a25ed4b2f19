"""The read-only views of a shader, by the names that the server and the command line use."""

from collections.abc import Callable

from shader_lsp.features.layout_view import layout_view
from shader_lsp.features.listing import Listing
from shader_lsp.features.preprocessed_view import preprocessed_view
from shader_lsp.features.tree_view import tree_view
from shader_lsp.semantics.analysis import Analysis

# The back end is imported when it is first asked for, so that checking never pays for it.


def _ir(analysis: Analysis) -> Listing:
    from shader_lsp.features.back_end_views import ir_view

    return ir_view(analysis)


def _spirv(analysis: Analysis) -> Listing:
    from shader_lsp.features.back_end_views import spirv_view

    return spirv_view(analysis)


def _compiler(analysis: Analysis) -> Callable[[], Listing]:
    from shader_lsp.features.outside_views import compiler_view

    return compiler_view(analysis)


def _metal(analysis: Analysis) -> Callable[[], Listing]:
    from shader_lsp.features.outside_views import metal_view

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
