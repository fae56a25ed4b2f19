"""The edits of the action that reorders a struct's members."""

from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement
from shader_lsp.ide.refactoring.workspace_reorder import Offer, offers, reorder_everywhere
from shader_lsp.server.edit_steps import finished, readers_for
from shader_lsp.server.session import Session

__all__ = ["Offer", "offers", "reorder"]


async def reorder(session: Session, uri: str, offset: int) -> list[Replacement]:
    """For an offer's offset. Raises RefusalError."""
    if (analysis := await session.ask(uri, lambda analysis: analysis)) is None:
        raise RefusalError("the file is no longer open")
    return await finished(session, reorder_everywhere(analysis, offset, readers_for(session)))
