"""Makes every request at sampled places of a shader, whole and cut short, and checks what must hold of any answer.

python -m tests.ide.every_request FILE...
"""

import random
import sys
import traceback
from collections import Counter
from contextlib import suppress
from itertools import pairwise

from shader_lsp.ide.completion.candidates import completions
from shader_lsp.ide.completion.signature_help import signature_help
from shader_lsp.ide.diagnostics.collect import diagnostics
from shader_lsp.ide.folding_ranges import folds
from shader_lsp.ide.hover.describe import hover
from shader_lsp.ide.inlay_hints import InlayKind, inlay_hints
from shader_lsp.ide.layout.host_code import HOST_LANGUAGES, Choices, HostCodeError, Source, why_not_expressible
from shader_lsp.ide.layout.optimize_order import savings
from shader_lsp.ide.navigation import goto
from shader_lsp.ide.navigation.call_hierarchy import call_node_of, incoming_calls, outgoing_calls
from shader_lsp.ide.navigation.document_symbols import flattened, outline
from shader_lsp.ide.navigation.references import ReferenceSearch, highlights
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.fixes.quick_fixes import quick_fixes
from shader_lsp.ide.refactoring.rename import rename
from shader_lsp.ide.refactoring.reordering.workspace_reorder import reorder_everywhere
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.ide.selection_ranges import selection_ranges
from shader_lsp.ide.semantic_tokens import semantic_tokens
from shader_lsp.ide.symbol_target import target_at
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.files.store import normal_path
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace
from tests.support.steps import finished, no_readers


class _OneFile(Readers):
    """The text that is swept is not the one on disk, so an edit looks at no other shader."""

    def indexes(self, *_):
        return no_readers(None)

    of = other_stages = indexes

    def in_real_files(self, replacements):
        return replacements


def ask_of_file(analysis, tally):
    size = len(analysis.file.text)
    assert all(first.end <= second.start for first, second in pairwise(semantic_tokens(analysis)))
    assert all(0 <= each.offset <= size and each.label for each in inlay_hints(analysis, 0, size, list(InlayKind)))
    assert all(each.first < each.last for each in folds(analysis))
    for entry, _ in flattened(outline(analysis)):
        assert entry.name
        assert entry.whole.start <= entry.location.start <= entry.location.end <= entry.whole.end
    goto.include_links(analysis)
    for _, name in savings(analysis):
        try:
            assert finished(reorder_everywhere(analysis, name.start, _OneFile(Workspace())))
            tally["reorderings"] += 1
        except RefusalError:
            tally["reorderings withheld"] += 1
    blocks = [block for block in analysis.blocks if not why_not_expressible(block)]
    for host in HOST_LANGUAGES.values():
        with suppress(HostCodeError):
            host.write([Source(analysis, blocks)], Choices())


def ask_at(analysis, offset, tally):
    tally["places"] += 1
    hover(analysis, offset)
    if (found := completions(analysis, offset)) and found.groups:
        found.describe(found.groups[0][0].name)
    signature_help(analysis, offset)
    for find in (goto.definition, goto.declaration, goto.type_definition):
        find(analysis, offset)
    assert all(a.start >= b.start and a.end <= b.end for a, b in pairwise(selection_ranges(analysis, offset)))
    quick_fixes(analysis, diagnostics(analysis, hints=True), Location(analysis.file, offset, offset))
    if subject := target_at(analysis, offset):
        highlights(subject)
        finished(ReferenceSearch(subject).finish())
        if call_node_of(subject):
            incoming_calls(subject, subject.analysis)
            outgoing_calls(subject)
        with suppress(RefusalError):
            assert all(
                each.location.text == subject.name for each in finished(rename(subject, "quite_fresh", no_readers))
            )
            tally["renames"] += 1


def sweep(path, tally, places=4, cuts=2):
    workspace = Workspace()
    file = workspace.files.read(normal_path(path))
    chance = random.Random(len(file.text))
    for cut in (len(file.text), *(chance.randint(0, len(file.text)) for _ in range(cuts))):
        analysis = workspace.analyze(SourceFile(file.path, file.text[:cut]), Settings())
        ask_of_file(analysis, tally)
        for offset in (cut, *(chance.randint(0, cut) for _ in range(places if cut == len(file.text) else 1))):
            ask_at(analysis, offset, tally)


if __name__ == "__main__":
    totals = Counter()
    for argument in sys.argv[1:]:
        totals["files"] += 1
        try:
            sweep(argument, totals)
        except Exception:
            totals["failed"] += 1
            print(argument, traceback.format_exc(limit=-3))
    print(dict(totals))
    sys.exit(bool(totals["failed"]))
