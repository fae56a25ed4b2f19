"""Rewrites the settings' schema, and the parts of the manual that come from the product's own tables."""

import json
from collections import Counter, defaultdict
from pathlib import Path

from shader_lsp import languages
from shader_lsp.ide.diagnostics.codes import all_codes
from shader_lsp.languages.glsl.tables import extensions
from shader_lsp.lints import manual
from shader_lsp.lints.runner import LINTS
from shader_lsp.source import codes as shared_codes
from shader_lsp.source.problems import Code
from shader_lsp.workspace.settings.project_file import project_schema

DOCS = Path(__file__).resolve().parent.parent / "docs"
MARK = "<!-- tools/generate_docs.py writes everything below this line. -->\n"


def code_tables() -> str:
    """A code that several languages share is listed once, and a lint's links to its entry."""
    lints = {lint.code for lint in LINTS}
    own = {name.upper(): set(languages.codes_for(name)) - lints for name in languages.NAMES}
    users = Counter(code for each in own.values() for code in each)
    everywhere = {each for each in vars(shared_codes).values() if isinstance(each, Code)}
    own = {title: {code for code in each if users[code] == 1} - everywhere for title, each in own.items()}
    shared = everywhere.union(all_codes().values()).difference(lints, *own.values())
    sections = {"Shared": shared, **own, "Lints": lints}
    return "".join(_code_table(title, codes) for title, codes in sections.items() if codes)


def _code_name(code: Code) -> str:
    name = f"[`{code.name}`](lints.md#{code.name})" if code.name in manual.BY_CODE else f"`{code.name}`"
    return name + " †" * code.needs_full_context


def _code_table(title: str, codes: set[Code]) -> str:
    rows = sorted(
        f"| {_code_name(code)} | {code.severity} | {code.summary.replace('|', '&#124;')} |\n" for code in codes
    )
    return f"\n## {title}\n\n| code | severity | meaning |\n|---|---|---|\n{''.join(rows)}"


def extension_table() -> str:
    by_vendor = defaultdict(list)
    for name in sorted(extensions.names(), key=str.lower):
        _, vendor, rest = name.split("_", 2)
        by_vendor[vendor].append(f"`{rest}`")
    rows = (f"| `GL_{vendor}_` | {', '.join(names)} |\n" for vendor, names in by_vendor.items())
    return f"\n| prefix | extensions |\n|---|---|\n{''.join(rows)}"


def lint_entries() -> str:
    return "".join(f"\n{manual.heading(name)}\n\n{manual.entry(name)}\n" for name in sorted(manual.BY_CODE))


PAGES = {"lints.md": lint_entries, "diagnostics.md": code_tables, "glsl.md": extension_table}


def current_text(page: str) -> str:
    written, mark, _ = (DOCS / page).read_text("utf-8").partition(MARK)
    assert mark, f"{page} has lost its mark"
    return written + mark + PAGES[page]()


if __name__ == "__main__":
    for name in PAGES:
        (DOCS / name).write_text(current_text(name), "utf-8", newline="\n")
    schema = json.dumps(project_schema(), indent=2) + "\n"
    (DOCS.parent / "shader-lsp.schema.json").write_text(schema, "utf-8", newline="\n")
