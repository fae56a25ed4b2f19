"""Writes diagnostics as JSON, as SARIF 2.1.0, and as GitHub's workflow commands."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

from shader_lsp import __version__
from shader_lsp.api.inputs import STDIN, Outcome
from shader_lsp.cli.text_report import printable
from shader_lsp.ide.diagnostics.codes import all_codes
from shader_lsp.lints import manual
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location, well_formed
from shader_lsp.workspace.files.indexes import repository_of
from shader_lsp.workspace.files.paths import absolute_path, normal_path, path_below

Json = dict[str, Any]

_SARIF_LEVELS = {"error": "error", "warning": "warning"}
_REGION = {"startLine": "line", "startColumn": "column", "endLine": "endLine", "endColumn": "endColumn"}
_LINK = re.compile(r"\[([^\[\]]*)\](?=\()")
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_PACKAGE = normal_path(Path(__file__).parents[1])


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2 if sys.stdout.isatty() else None))


def _place(outcome: Outcome, location: Location) -> Json:
    (line, column), (end_line, end_column) = map(location.file.position, (location.start, location.end))
    path = outcome.shown_path(location.file.path)
    return {"path": path, "line": line + 1, "column": column + 1, "endLine": end_line + 1, "endColumn": end_column + 1}


def _diagnostic(outcome: Outcome, diagnostic: Diagnostic) -> Json:
    related = [
        {**(_place(outcome, each.location) if each.location else {}), "message": well_formed(each.message)}
        for each in diagnostic.related
    ]
    return {
        **_place(outcome, diagnostic.location),
        "severity": diagnostic.severity.value,
        "code": diagnostic.code,
        "message": well_formed(diagnostic.message),
        **({"related": related} if related else {}),
        **({"href": link} if (link := manual.link(diagnostic.code)) else {}),
    }


def check_entry(outcome: Outcome) -> Json:
    return {"path": outcome.given, "diagnostics": [_diagnostic(outcome, each) for each in outcome.diagnostics]}


def sarif(entries: list[Json]) -> Json:
    found = [(entry["path"], diagnostic) for entry in entries for diagnostic in entry["diagnostics"]]
    rules = list(map(_sarif_rule, sorted({diagnostic["code"] for _, diagnostic in found})))
    run = {
        "tool": {"driver": {"name": "shader-lsp", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(*each) for each in found],
    }
    if any(entry["path"] == STDIN for entry in entries):
        run["artifacts"] = [{"description": {"text": "standard input"}}]
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_rule(name: str) -> Json:
    code = all_codes().get(name)
    rule: Json = {"id": name, "shortDescription": _sarif_message(code.summary)} if code else {"id": name}
    if name in manual.BY_CODE:  # a log's reader has no copy of the manual, so no `helpUri` would do
        entry = manual.entry(name)
        rule["help"] = {**_sarif_message(entry), "markdown": entry.replace("{", "{{").replace("}", "}}")}
    return rule


def _sarif_message(text: str) -> Json:
    """Braces would be placeholders (SARIF 3.11.5), and `float[2](0)` a link (3.11.6)."""
    return {"text": _LINK.sub(r"\\[\1\\]", text.replace("{", "{{").replace("}", "}}"))}


def _is_users(place: Json) -> bool:
    """Not in a prelude that we ship or make up, which no reader of the log could open."""
    path = place.get("path")
    return path is not None and not Path(path).name.startswith("<") and not path_below(_PACKAGE, normal_path(path))


def _sarif_result(given: str, diagnostic: Json) -> Json:
    notes = diagnostic.get("related", [])
    lines = [diagnostic["message"], *(note["message"] for note in notes if not _is_users(note))]
    return {
        "ruleId": diagnostic["code"],
        "level": _SARIF_LEVELS.get(diagnostic["severity"], "note"),
        "message": _sarif_message("\n".join(lines)),
        "locations": [_sarif_location(diagnostic if _is_users(diagnostic) else {"path": given})],
        "relatedLocations": [
            {"id": number, **_sarif_location(note), "message": _sarif_message(note["message"])}
            for number, note in enumerate(notes)
            if _is_users(note)
        ],
    }


def _sarif_location(place: Json) -> Json:
    path = Path(place["path"])
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    artifact = {"index": 0} if place["path"] == STDIN else {"uri": uri}
    region = {name: place.get(key, 1) for name, key in _REGION.items()}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def github_annotations(entry: Json) -> list[str]:
    """GitHub places one only if its path counts from the top of the repository."""
    here = Path(normal_path(""))
    top = str(repository_of(here) or os.environ.get("GITHUB_WORKSPACE") or here)
    return [_github_annotation(entry["path"], each, top) for each in entry["diagnostics"]]


def _github_annotation(given: str, diagnostic: Json, top: str) -> str:
    def shown(path: str) -> str:
        return path_below(top, absolute_path(path)) or path

    place: Json = diagnostic if _is_users(diagnostic) else {"path": given, "line": 1, "endLine": 1}
    properties = {"title": f"shader-lsp ({diagnostic['code']})"}
    if place["path"] != STDIN:
        properties |= {"file": shown(place["path"]), "line": place["line"], "endLine": place["endLine"]}
        if "column" in place and place["line"] == place["endLine"]:  # it takes no columns over several lines
            properties |= {"col": place["column"], "endColumn": place["endColumn"]}
    # The job's log shows only the message, so that names the place too.
    lines = [
        f"{shown(each['path'])}:{each['line']}:{each['column']}: {each['message']}"
        if _is_users(each)
        else each["message"]
        for each in (diagnostic, *diagnostic.get("related", []))
    ]
    listed = ",".join(f"{name}={str(value).translate(_GITHUB_PROPERTY)}" for name, value in properties.items())
    level = diagnostic["severity"] if diagnostic["severity"] in ("error", "warning") else "notice"
    return printable(f"::{level} {listed}::" + "\n".join(lines).translate(_GITHUB_MESSAGE))
