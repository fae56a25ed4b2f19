"""`textDocument/documentColor` and `textDocument/colorPresentation`."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.colors import Color, Swatch, recolored, swatches
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.session import Session


def register(server: LanguageServer, session: Session) -> None:
    def editable(analysis: Analysis) -> list[Swatch]:
        """In host code, a hole or an escape may lie within one."""
        in_document = session.workspace.files.programs.edit_in_document
        return [each for each in swatches(analysis) if in_document(each.location, each.location.text)]

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_COLOR)
    async def on_colors(params: types.DocumentColorParams) -> list[types.ColorInformation]:
        by_program = await session.ask_each(params.text_document.uri, editable) or ()
        found = {each.location.in_document.start: each for own in by_program for each in own}
        return [
            types.ColorInformation(session.positions.range(each.location), types.Color(*each.color))
            for each in found.values()
        ]

    @server.feature(types.TEXT_DOCUMENT_COLOR_PRESENTATION)
    async def on_presentation(params: types.ColorPresentationParams) -> list[types.ColorPresentation]:
        color = Color(params.color.red, params.color.green, params.color.blue, params.color.alpha)

        def answer(analysis: Analysis) -> list[types.ColorPresentation]:
            found = []
            for swatch in editable(analysis):
                extent, text = session.positions.range(swatch.location), recolored(swatch, color)
                edit = session.workspace.files.programs.edit_in_document(swatch.location, text)
                if edit and extent.start == params.range.start:
                    found.append(types.ColorPresentation(" ".join(text.split()), types.TextEdit(extent, edit[1])))
            return found

        return await session.ask(params.text_document.uri, answer, params.range.start) or []
