"""Diagnostics for programs: our JSON, and SARIF 2.1.0."""

import json
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

from shader_lsp import __version__
from shader_lsp.cli.inputs import Outcome
from shader_lsp.features.catalogue import all_codes
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location

Json = dict[str, Any]

_SARIF_LEVELS = {"error": "error", "warning": "warning"}


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2 if sys.stdout.isatty() else None))


def _place(outcome: Outcome, location: Location) -> Json:
    (line, column), (end_line, end_column) = map(location.file.position, (location.start, location.end))
    path = outcome.shown_path(location.file.path)
    return {"path": path, "line": line + 1, "column": column + 1, "endLine": end_line + 1, "endColumn": end_column + 1}


def _diagnostic(outcome: Outcome, diagnostic: Diagnostic) -> Json:
    related = [
        {**(_place(outcome, each.location) if each.location else {}), "message": each.message}
        for each in diagnostic.related
    ]
    return {
        **_place(outcome, diagnostic.location),
        "severity": diagnostic.severity.value,
        "code": diagnostic.code,
        "message": diagnostic.message,
        **({"related": related} if related else {}),
    }


def check_entry(outcome: Outcome) -> Json:
    return {"path": outcome.given, "diagnostics": [_diagnostic(outcome, each) for each in outcome.diagnostics]}


def sarif(entries: list[Json]) -> Json:
    found = [diagnostic for entry in entries for diagnostic in entry["diagnostics"]]
    rules = list(map(_sarif_rule, sorted({diagnostic["code"] for diagnostic in found})))
    run = {
        "tool": {"driver": {"name": "shader-lsp", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_sarif_result, found)),
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_rule(name: str) -> Json:
    code = all_codes().get(name)
    return {"id": name, "shortDescription": {"text": code.summary}} if code else {"id": name}


def _sarif_result(diagnostic: Json) -> Json:
    notes = diagnostic.get("related", [])
    return {
        "ruleId": diagnostic["code"],
        "level": _SARIF_LEVELS.get(diagnostic["severity"], "note"),
        "message": {
            "text": "\n".join(
                each["message"] for each in (diagnostic, *notes) if each is diagnostic or "path" not in each
            )
        },
        "locations": [_sarif_location(diagnostic)],
        "relatedLocations": [
            {"id": number, **_sarif_location(note), "message": {"text": note["message"]}}
            for number, note in enumerate(notes)
            if "path" in note
        ],
    }


def _sarif_location(place: Json) -> Json:
    path = Path(place["path"])
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {
        "startLine": place["line"],
        "startColumn": place["column"],
        "endLine": place["endLine"],
        "endColumn": place["endColumn"],
    }
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
