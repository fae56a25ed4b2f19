"""`shader-lsp cost`: static counts for each function, as a table or as data."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from shader_lsp.api.inputs import FINE, outcomes
from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.data_reports import Json, print_json
from shader_lsp.cli.text_report import TextReport, printable
from shader_lsp.ide.cost import CAVEAT, Costs, Work
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import well_formed

_HEADINGS = {each.key: each.key.removesuffix("Accesses") + "s" * each.key.endswith("Accesses") for each in Work}


def cost(arguments: Namespace) -> int:
    status, report, entries = FINE, TextReport(sys.stderr), list[Json]()
    for outcome in outcomes(arguments.paths, settings_of(arguments)):
        status = max(status, outcome.status)
        report.write(outcome)
        functions = [each for name, file in outcome.analyses for each in _functions(file.analysis, name)]
        entries.append({"path": outcome.given, "functions": functions})
        if arguments.format == "text" and functions:
            print(printable("\n".join([outcome.given, *_table(functions), ""])))
    if arguments.format == "json":
        print_json(entries)
    elif any(each["functions"] for each in entries):
        print(f"Calls are included. {CAVEAT}")
    return status


def _functions(analysis: Analysis, program: str) -> Iterator[Json]:
    """Those of the file itself, and the entry points wherever they stand."""
    costs = Costs(analysis)
    for flow in analysis.flow.functions.values():
        place, usage = analysis.unit.locate(flow.name), costs.usage(flow.function)
        if flow.is_instance or not place or not (usage or place.file.path == analysis.file.path):
            continue
        counts, is_complete = costs.of(flow.function)
        entry: Json = {"name": well_formed(flow.function.name), "line": place.in_document.line + 1}
        entry |= {each.key: counts[each] for each in Work} | {"complete": is_complete}
        if usage:
            entry |= {"stage": usage.stage, "resources": usage.resources, "sharedMemory": usage.shared_bytes}
        yield entry | ({"program": program} if program else {})


def _table(functions: list[Json]) -> Iterator[str]:
    names = [f"{each['name']} ({each['program']})" if "program" in each else each["name"] for each in functions]
    width = max(len("function"), *map(len, names))
    yield "  ".join(["", "function".ljust(width), *_HEADINGS.values()])
    for name, each in zip(names, functions, strict=True):
        numbers = (str(each[key]).rjust(len(heading)) for key, heading in _HEADINGS.items())
        yield "  ".join(["", name.ljust(width), *numbers, *([] if each["complete"] else ["or more"])])
    for name, each in zip(names, functions, strict=True):
        if "resources" in each:
            shared = f"; {each['sharedMemory']:,} bytes of shared memory" if each["sharedMemory"] else ""
            yield f"  {name} uses {', '.join(each['resources']) or 'no resources'}{shared}"
