"""The read-only views of a shader, by the names that the server and the command line use."""

from collections.abc import Callable

from shader_lsp.features.layout_view import layout_view
from shader_lsp.features.listing import Listing
from shader_lsp.features.preprocessed_view import preprocessed_view
from shader_lsp.features.tree_view import tree_view
from shader_lsp.semantics.analysis import Analysis

VIEWS: dict[str, Callable[[Analysis], Listing]] = {
    "tree": tree_view,
    "preprocessed": preprocessed_view,
    "layout": layout_view,
}
