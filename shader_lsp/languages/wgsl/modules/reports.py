"""The problems of a program that hold under every setting of its unknown flags."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.modules.checking import Checked, findings_of
from shader_lsp.languages.wgsl.modules.flags.conditions import Guard, choices_in, implies, satisfying
from shader_lsp.languages.wgsl.modules.flags.reduction import reduced
from shader_lsp.languages.wgsl.modules.flags.relevance import relevant_guards
from shader_lsp.languages.wgsl.modules.flags.verdicts import Trial, Verdict
from shader_lsp.languages.wgsl.modules.linking import Finding, Linked, import_problem
from shader_lsp.languages.wgsl.modules.program import Outcome, Program
from shader_lsp.languages.wgsl.modules.resolution import ABSENT_PACKAGE, ROOT, Missing
from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk
from shader_lsp.languages.wgsl.modules.syntax.imports import WILDCARD
from shader_lsp.languages.wgsl.modules.syntax.readings import reading_of
from shader_lsp.languages.wgsl.modules.syntax.sources import Imported
from shader_lsp.source import codes
from shader_lsp.source.problems import Code, Fix, Note, Problem, Severity
from shader_lsp.source.spans import Anchor, Span

_ONCE_IN_A_FILE = (ABSENT_PACKAGE, wgsl_codes.UNKNOWN_VALUE)
_ONCE_IN_A_CHUNK = (codes.UNDECLARED_NAME, codes.UNKNOWN_TYPE)
_ALONG_CALLS = (codes.WRONG_STAGE, codes.RECURSION, wgsl_codes.CYCLIC_DECLARATION)  # their notes are all they rest on
_SOUND_KEPT = 256
_NO_VERDICT = Verdict([], False)


def verdict_of(program: Program, chunk: Chunk, first: Trial) -> Verdict:
    if not (first.findings or chunk.guards):
        return _NO_VERDICT
    skipped, verdict = program.memo.verdicts.get(chunk, (None, _NO_VERDICT))
    if skipped != program.skipped_names:
        verdict = _judged(program, chunk, first)
        verdict.problems.extend(_in_excluded_branches(program, chunk))
        verdict.problems.sort(key=lambda problem: problem.span.start)
        program.memo.verdicts[chunk] = program.skipped_names, verdict
    return verdict


def _judged(program: Program, chunk: Chunk, first: Trial) -> Verdict:
    def is_certain(finding: Finding) -> bool:
        return not choices_in(relevant_guards(program.modules, ROOT, chunk, finding), program.known)

    if (reduction := reduced(chunk, first, is_certain)) is None:
        return program.judge(chunk, first).verdict()
    sound, key = program.memo.sound, (program.root.index_of(chunk), reduction.key, program.skipped_names)
    if key in sound:
        verdict = Verdict([], sound[key])
    elif not (verdict := program.judge(reduction.chunk, reduction.first).verdict()).problems:
        if len(sound) == _SOUND_KEPT:
            del sound[next(iter(sound))]
        sound[key] = verdict.has_mended
    verdict.problems.extend(each.problem for each in reduction.certain)
    return verdict


def certain_problems(
    program: Program, outcome: Outcome, trials: dict[Chunk, Trial], across: list[Problem]
) -> list[Problem]:
    """`across` are those of the rules across items."""
    own = [each for chunk in trials for each in (*chunk.problems, *verdict_of(program, chunk, trials[chunk]).problems)]
    found = [*program.root.problems, *_of_gaps(program), *_of_imports(program, own), *own]
    for linked, checked in outcome.results[: len(outcome.order.directives) + outcome.order.used]:
        if linked.module is not ROOT and (checked.problems or linked.findings or checked.item.is_broken):
            if checked not in program.memo.certain:
                program.memo.certain[checked] = list(_in_other_module(program, linked, checked))
            found += program.memo.certain[checked]
    found += (problem for problem in across if _is_unconditional(program, outcome, problem))
    return once_each(found)


def once_each(problems: Iterable[Problem]) -> list[Problem]:
    found: dict[object, Problem] = {}
    for each in problems:
        place = (
            None if each.code in _ONCE_IN_A_FILE else each.span.anchor if each.code in _ONCE_IN_A_CHUNK else each.span
        )
        found.setdefault((each.message, place), each)
    return list(found.values())


def _of_gaps(program: Program) -> Iterator[Problem]:
    if chunk := next((each for each in program.root.chunks if each.gaps), None):
        first = chunk.tokens[chunk.index_at(min(chunk.gaps))]
        message = "the host writes code here, so the names and members that it may declare are not checked"
        yield Problem(codes.NOT_CHECKED, message, Span(chunk.anchor, first.start, first.end))


def _in_excluded_branches(program: Program, chunk: Chunk) -> Iterator[Problem]:
    syntax = program.modules.syntax
    excluded = [guard for guard in chunk.guards if satisfying(guard, program.known) is None]
    if excluded and syntax.parses_all_branches:
        problems = reading_of(chunk, syntax, None, program.modules.constants).segment.problems
        yield from (each for each in problems if chunk.guard_at(each.span.start) in excluded)


def _in_other_module(program: Program, linked: Linked, checked: Checked) -> Iterator[Problem]:
    """The errors that no flag has a part in. The others show when that module is opened."""
    source = program.modules.source(linked.module)
    if source is None or linked.module.is_installed or linked.item.state.kind == "diagnostic":
        return
    chunk = source.placed[linked.item.anchor][0]
    of_syntax = (Finding(each, each.span.start) for each in linked.reading.segment.problems)
    for finding in (*of_syntax, *findings_of(linked, checked)):
        code = finding.problem.code
        if code.severity is Severity.ERROR or code is ABSENT_PACKAGE:
            guards = [chunk.guard_at(finding.site), *relevant_guards(program.modules, linked.module, chunk, finding)]
            if not choices_in(guards, program.known):
                yield finding.problem


def _is_unconditional(program: Program, outcome: Outcome, problem: Problem) -> bool:
    chunks: dict[Anchor, Chunk] = {}
    for module in dict.fromkeys(linked.module for linked, _ in outcome.results):
        source = program.modules.source(module)
        chunks |= {anchor: chunk for anchor, (chunk, _) in source.placed.items()} if source else {}
    spans = [each for each in (problem.span, *(note.place for note in problem.notes)) if isinstance(each, Span)]
    spans = [each for each in spans if each.anchor in chunks]
    if problem.code in _ALONG_CALLS:
        guards = [chunks[each.anchor].guard_at(each.start) for each in spans]
        return all(implies(guards[0], guard, program.known) for guard in guards)
    involved = [chunks[each.anchor] for each in spans]
    if problem.code is wgsl_codes.INVALID_BINDING:
        names = {chunks[each.anchor].text[each.start : each.end] for each in spans}
        if any(chunk.holes or "::" in chunk.text for chunk in involved):  # the host may give the numbers
            return False
        users = (linked for linked, _ in outcome.results if any(use.target.name in names for use in linked.uses))
        involved += (chunks[linked.item.anchor] for linked in users)
    return not choices_in((guard for chunk in involved for guard in chunk.guards), program.known)


def _of_imports(program: Program, reported: list[Problem]) -> Sequence[Problem]:
    root, memo = program.root, program.memo
    anchors = {chunk.anchor for chunk in root.chunks if chunk.statements}
    mentioned, errors = root.mentioned(root.imports), {each.span for each in reported if each.span.anchor in anchors}
    namesakes = [chunk.anchor for name in root.imports for chunk in root.exports.get(name, ())]
    if memo.of_imports[0] != (grounds := (mentioned, errors, namesakes)):
        memo.of_imports = grounds, list(_import_problems(program, mentioned, errors))
    return memo.of_imports[1]


def _import_problems(program: Program, mentioned: set[str], errors: set[Span]) -> Iterator[Problem]:
    root, modules = program.root, program.modules
    for name, found in root.imports.items():
        kept = [each for each in found if satisfying(each.statement.guard, program.known) is not None]
        for index, via in enumerate(kept):
            target = None if modules.namespace_of(ROOT, via) else next(modules.imported(ROOT, via)).target
            is_used = name == WILDCARD or via.statement.is_public or name in mentioned
            if isinstance(target, Missing) and target.code is not wgsl_codes.UNKNOWN_VALUE:
                problem = import_problem(target, via)
                if name == WILDCARD:
                    yield problem
                elif problem.span not in errors:  # a linker passes over an import that nothing uses
                    yield replace(problem, code=ABSENT_PACKAGE if target.code is ABSENT_PACKAGE else _unused(target))
            elif not is_used:
                yield Problem(wgsl_codes.UNUSED_IMPORT, f"'{name}' is never used", via.name_span, fix=_removal(via))
            if name != WILDCARD and (is_used or modules.project.forbids_hiding_imports):
                yield from _collisions(program, via, kept[:index])


def _unused(missing: Missing) -> Code:
    return replace(missing.code, severity=Severity.WARNING, leaves_unchecked=False)


def _collisions(program: Program, via: Imported, earlier: list[Imported]) -> Iterator[Problem]:
    modules, name, guard = program.modules, via.leaf.name.text, via.statement.guard

    def coincides(other: Guard) -> bool:
        is_possible = satisfying(guard + other, program.known) is not None
        return is_possible and (implies(guard, other, program.known) or implies(other, guard, program.known))

    def path_of(each: Imported) -> object:
        return modules.project.absolute(modules.project.own, each.leaf.segments)

    for other in earlier:
        if path_of(other) != path_of(via) and coincides(other.statement.guard):
            message = f"'{name}' is already imported; give one of them another name with 'as'"
            yield Problem(
                codes.REDECLARED_NAME, message, via.name_span, (Note("first imported here", other.name_span),)
            )
            return
    for chunk in program.root.exports.get(name, ()) if modules.project.forbids_hiding_imports else ():
        for each in chunk.declarations[name]:
            if each.is_global and coincides(chunk.token_guards[each.at]) and not modules.namespace_of(ROOT, via):
                span = Span(chunk.anchor, chunk.tokens[each.at].start, chunk.tokens[each.at].end)
                note = Note("imported here", via.name_span)
                yield Problem(codes.REDECLARED_NAME, f"'{name}' is already imported", span, (note,))


def _removal(via: Imported) -> Fix | None:
    chunk, statement, leaf = via
    tokens, text = statement.tokens, chunk.text
    first = next(index for index, token in enumerate(tokens) if token.start == leaf.start)
    after = tokens.index(leaf.name) + 1
    following = [token.kind for token in tokens[after : after + 2]]
    if len(statement.imports) == 1:
        start, end = tokens[0].start, tokens[-1].end
        if statement.guard and tokens[0].text == "import":  # its attribute may start a chain
            return None
    elif following[:1] == [","] and (tokens[first - 1].kind == "," or following[1:] not in ([], ["}"])):
        start, end = leaf.start, tokens[after].end
    elif tokens[first - 1].kind == ",":
        start, end = tokens[first - 1].start, leaf.name.end
    else:
        return None
    if statement.is_broken or "/" in text[start:end].replace(leaf.path[0].text, ""):  # a comment would be lost
        return None
    before, rest = text[:start].rstrip(" \t"), text[end:].lstrip(" \t")
    end = len(text) - len(rest)
    if before[-1:] in ("", "\n", "\r") and rest[:1] in ("\n", "\r"):
        start, end = len(before), end + (2 if rest.startswith("\r\n") else 1)
    return Fix(f"Remove the import of '{leaf.name.text}'", Span(chunk.anchor, start, end), text[start:end], "")
