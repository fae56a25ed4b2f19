"""`shader-lsp layout`: blocks as tables, as data, or as the host's code."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path, PurePath

from shader_lsp.api.inputs import FINE, HAS_ERRORS, UNREADABLE, outcomes
from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.data_reports import Json, print_json
from shader_lsp.cli.output import STDOUT, OutputError, write_output
from shader_lsp.cli.text_report import TextReport, printable
from shader_lsp.ide.layout.alternate_rules import known_rules, struct_named, struct_under_rule, under_rule
from shader_lsp.ide.layout.host_code import HOST_LANGUAGES, Choices, HostCodeError, Source, why_not_expressible
from shader_lsp.ide.views.layout import block_data, layout_view
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import Rules
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.source.phrases import listed
from shader_lsp.source.text import decode, well_formed


def layout(arguments: Namespace) -> int:
    if reason := _why_wrong(arguments):
        _complain(reason)
        return UNREADABLE
    rules = known_rules()[arguments.rule] if arguments.rule else None
    status, report = FINE, TextReport(sys.stderr)
    entries: list[Json] = []
    sources: list[Source] = []
    for outcome in outcomes(arguments.paths, settings_of(arguments)):
        status = max(status, outcome.status)
        report.write(outcome)
        entries.append({"path": outcome.given, "blocks": (listed_blocks := list[Json]())})
        for name, analysis in ((name, each.analysis) for name, each in outcome.analyses):
            blocks = _chosen(analysis, arguments.block, rules)
            if arguments.emit or arguments.block:
                sources.append(Source(analysis, blocks, is_whole=not arguments.block))
            if arguments.format == "json":
                data = (block_data(each, analysis.language.printer) for each in blocks)
                listed_blocks += [each for each in data if each not in listed_blocks]  # programs may share one
            elif not arguments.emit and (blocks or not (arguments.block or name)):
                print(printable(f"{outcome.given}{name and f' ({name})'}\n\n{layout_view(analysis, blocks).text}\n"))
    if arguments.format == "json":
        print_json(entries)
    for name in sorted(set(arguments.block).difference(block.name for each in sources for block in each.blocks)):
        is_struct = any(struct_named(each.analysis, name) for each in sources)
        _complain(f"there is no block '{name}'" + "; to lay out the struct, give --rule" * is_struct)
        status = UNREADABLE
    try:
        return _emit(arguments, sources, status) if arguments.emit else status
    except (HostCodeError, OutputError) as error:
        _complain(str(error))
        return status or UNREADABLE


def _why_wrong(arguments: Namespace) -> str | None:
    if arguments.rule is not None and arguments.rule not in known_rules():
        return f"there is no rule '{arguments.rule}'; use {listed(known_rules())}"
    if arguments.check and arguments.output in (None, STDOUT):
        return "--check needs -o, with the file to compare"
    hosts = HOST_LANGUAGES.items()
    needs = [
        ("-o", arguments.output is not None, list(HOST_LANGUAGES)),
        ("--namespace", arguments.namespace, [name for name, host in hosts if host.has_namespace]),
        ("--map", arguments.names, [name for name, host in hosts if host.maps_names]),
        ("--member-case", arguments.member_case, [name for name, host in hosts if host.maps_names]),
        *(
            (f"--with {library}", True, [name for name, host in hosts if library in host.libraries])
            for library in arguments.libraries
        ),
    ]
    for flag, is_given, formats in needs:
        if is_given and arguments.emit not in formats:
            return f"{flag} needs --emit {listed(formats)}"
    return None


def _chosen(analysis: Analysis, names: list[str], rules: Rules | None) -> list[Block]:
    blocks = [each for each in analysis.blocks if not names or each.name in names]
    if rules is None:
        return blocks
    others = sorted(set(names).difference(each.name for each in blocks))
    structs = filter(None, (struct_named(analysis, name) for name in others))
    return [
        *(under_rule(each, rules) for each in blocks),
        *(struct_under_rule(analysis, each, rules) for each in structs),
    ]


def _emit(arguments: Namespace, sources: list[Source], status: int) -> int:
    """One piece of code for all inputs, so that a block which they share is written once."""
    host, target = HOST_LANGUAGES[arguments.emit], arguments.output
    usable = [replace(each, blocks=list(filter(_is_usable, each.blocks))) for each in sources]
    if is_short := any(len(one.blocks) < len(other.blocks) for one, other in zip(usable, sources, strict=True)):
        status = max(status, HAS_ERRORS)
    if target not in (None, STDOUT) and status != FINE:  # the file would lose what the faulty shader gave it
        _complain(f"{target} was not {'checked' if arguments.check else 'written'}, because of the errors above")
        return status
    if is_short and not any(each.blocks for each in usable):
        return status
    if target is not None:  # the order that the shell or the file system gave must not show
        usable.sort(key=lambda each: PurePath(each.analysis.file.path).parts)
    choices = Choices(
        libraries=list(dict.fromkeys(arguments.libraries)),
        namespace=arguments.namespace,
        names=dict(arguments.names),
        member_case=arguments.member_case or "",
        renames_every_clash=target is not None,
    )
    code = well_formed(host.file(usable, choices))
    if target in (None, STDOUT):
        print(printable(code), end="")
    elif (before := _text_of(target)) != code:
        if arguments.check:
            _complain(f"{target} {'is missing' if before is None else 'is out of date'}; run this without --check")
            return HAS_ERRORS
        read = {path for each in sources for path in each.analysis.files()}
        write_output(target, code.encode(), magic=host.banner.encode(), sources=read)
    return status


def _is_usable(block: Block) -> bool:
    if reason := why_not_expressible(block):
        _complain(f"cannot write '{block.name}' for the host: {reason}")
    return not reason


def _text_of(target: str) -> str | None:
    """Git may have changed its line ends, and an editor its encoding."""
    try:
        return decode(Path(target).read_bytes()).replace("\r\n", "\n") if Path(target).is_file() else None
    except UnicodeDecodeError:
        return ""
    except OSError as error:
        raise OutputError(f"cannot read {target}: {(error.strerror or str(error)).lower()}") from None


def _complain(message: str) -> None:
    print(printable(f"shader-lsp: {message}"), file=sys.stderr)
