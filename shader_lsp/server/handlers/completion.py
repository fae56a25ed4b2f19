"""`textDocument/completion`, `completionItem/resolve` and `textDocument/signatureHelp`."""

from types import SimpleNamespace

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.completion.candidates import Completions, completions
from shader_lsp.ide.completion.signature_help import Signature, SignatureHelp, signature_help
from shader_lsp.ide.containers.completion import OuterCompletions, outer_completions
from shader_lsp.ide.markup import Prose
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.server.handlers.containers import ask_outer_at
from shader_lsp.server.handlers.hover import markup
from shader_lsp.server.requests import ask_shader_at, capability, compute
from shader_lsp.server.session import Session

_Kind = types.CompletionItemKind
# Each kind, and what stands in for it with a client that knows only the protocol's first ones.
_KINDS = {
    NameKind.KEYWORD: (_Kind.Keyword,),
    NameKind.ATTRIBUTE: (_Kind.Property,),
    NameKind.TYPE: (_Kind.Class,),
    NameKind.STRUCT: (_Kind.Struct, _Kind.Class),
    NameKind.BLOCK: (_Kind.Interface,),
    NameKind.FUNCTION: (_Kind.Function,),
    NameKind.METHOD: (_Kind.Method,),
    NameKind.VARIABLE: (_Kind.Variable,),
    NameKind.PARAMETER: (_Kind.Variable,),
    NameKind.CONSTANT: (_Kind.Constant, _Kind.Variable),
    NameKind.MEMBER: (_Kind.Field,),
    NameKind.MACRO: (_Kind.Constant, _Kind.Value),
    NameKind.NAMESPACE: (_Kind.Module,),
    NameKind.FILE: (_Kind.File,),
    NameKind.FOLDER: (_Kind.Folder, _Kind.File),
}
_TRIGGERS = [".", "#", "@", ":", "(", "[", "<", '"', "/"]


def register(server: LanguageServer, session: Session) -> None:
    # Not the answer: that holds an analysis, and so would keep the next edit from reusing its statements.
    latest: types.CompletionParams | None = None

    options = types.CompletionOptions(trigger_characters=_TRIGGERS, resolve_provider=True)

    async def offered(params: types.CompletionParams) -> Completions | OuterCompletions | None:
        by_sign = params.context is not None and params.context.trigger_character is not None

        def complete(analysis: Analysis, offset: int) -> Completions | None:
            return completions(analysis, offset, session.include_folders(analysis), special_only=by_sign)

        outer = await ask_outer_at(session, params, outer_completions)
        if outer and by_sign and not outer.follows_opener:
            return None
        return outer or await ask_shader_at(session, params, complete, may_preview=True)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, options)
    async def on_completion(params: types.CompletionParams) -> object:
        nonlocal latest
        found = await offered(params)
        latest = params if found else latest
        return found and _list(session, found)

    @server.feature(types.COMPLETION_ITEM_RESOLVE)
    async def on_resolve(item: types.CompletionItem) -> types.CompletionItem:
        if latest and (found := await offered(latest)):
            parts = await compute(session, lambda: found.describe(item.label))
            formats = capability(session, "text_document.completion.completion_item.documentation_format")
            item.documentation = markup(parts, formats) if parts else None
        return item

    @server.feature(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(["(", ","], [")"]))
    async def on_signature_help(params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        found = await ask_shader_at(session, params, signature_help, may_preview=True)
        return _signature_help(session, found) if found else None


def _list(session: Session, found: Completions | OuterCompletions) -> SimpleNamespace:
    """Plain dictionaries in an object that pygls passes through: converting a thousand typed items takes too long."""
    known = capability(session, "text_document.completion.completion_item_kind.value_set") or ()
    kinds = {
        kind: int(next((each for each in choices if each in known), choices[-1])) for kind, choices in _KINDS.items()
    }
    items: list[dict[str, object]] = []
    for rank, group in enumerate(found.groups):
        keeps_order = group[0].kind is NameKind.MEMBER
        for position, (name, kind, detail, _) in enumerate(group):
            order = f"{rank:02}{position:04}" if keeps_order else f"{rank:02}"
            items.append({"label": name, "kind": kinds[kind], "sortText": order})
            if detail:
                items[-1]["detail"] = detail
            if kind is NameKind.FILE or kind is NameKind.FOLDER:  # an editor's word stops at a `.` or `-`
                items[-1]["textEdit"] = types.TextEdit(session.positions.range(found.replaced), name)
    return SimpleNamespace(isIncomplete=found.is_partial, items=items)


def _signature_help(session: Session, found: SignatureHelp) -> types.SignatureHelp:
    support = "text_document.signature_help.signature_information"
    formats = capability(session, f"{support}.documentation_format")
    takes_offsets = capability(session, f"{support}.parameter_information.label_offset_support")

    def information(signature: Signature) -> types.SignatureInformation:
        label, units = signature.label, session.positions.units
        parameters = [
            types.ParameterInformation(
                (units(label[:start]), units(label[:end])) if takes_offsets else label[start:end]
            )
            for start, end in signature.parameters
        ]
        text = markup([Prose(signature.documentation)], formats) if signature.documentation else None
        # Left unset, it would be sent as null, which says that no parameter is active.
        return types.SignatureInformation(label, text, parameters, found.argument)

    return types.SignatureHelp([*map(information, found.signatures)], found.active, found.argument)
