"""The read-only views of a shader, by the names that the server and the command line use."""

from collections.abc import Callable

from shader_lsp.api.analyzed_file import AnalyzedFile
from shader_lsp.ide.views.layout import layout_view
from shader_lsp.ide.views.listing import Listing
from shader_lsp.ide.views.preprocessed import preprocessed_view
from shader_lsp.ide.views.tree import tree_view


def _tree(file: AnalyzedFile) -> Listing:
    return tree_view(file.analysis, file.translation_unit().diagnostics())


# The back end is imported when it is first asked for, so that checking never pays for it.


def _ir(file: AnalyzedFile) -> Listing:
    from shader_lsp.ide.views.backend import ir_view

    return ir_view(file.analysis, file.diagnostics())


def _spirv(file: AnalyzedFile) -> Listing:
    from shader_lsp.ide.views.backend import spirv_view

    return spirv_view(file.analysis, file.diagnostics())


def _compiler(file: AnalyzedFile) -> Callable[[], Listing]:
    from shader_lsp.ide.views.external_compilers import compiler_view

    return compiler_view(file.analysis)


def _metal(file: AnalyzedFile) -> Callable[[], Listing]:
    from shader_lsp.ide.views.backend import NoOutputError, explanation, require_valid
    from shader_lsp.ide.views.external_compilers import metal_view

    try:
        require_valid(file.diagnostics())
    except NoOutputError as error:
        reasons = explanation(file.analysis, error, "//")
        return lambda: reasons
    return metal_view(file.analysis)


VIEWS: dict[str, Callable[[AnalyzedFile], Listing]] = {
    "tree": _tree,
    "preprocessed": lambda file: preprocessed_view(file.analysis),
    "layout": lambda file: layout_view(file.analysis),
    "ir": _ir,
    "spirv": _spirv,
}
# These run another program. Each takes what it needs from the analysis, and returns the rest of the work.
OUTSIDE_VIEWS: dict[str, Callable[[AnalyzedFile], Callable[[], Listing]]] = {"compiler": _compiler, "metal": _metal}
