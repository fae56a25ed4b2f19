"""Rewrites the parts of the manual that come from the product's own tables. Run it from anywhere, with no arguments."""

from collections import defaultdict
from importlib import import_module
from pathlib import Path

import shader_lsp
from shader_lsp.languages.glsl.tables import extensions
from shader_lsp.source.problems import Code

DOCS = Path(__file__).resolve().parent.parent / "docs"
MARK = "<!-- tools/generate_docs.py writes everything below this line. -->\n"


def code_tables() -> str:
    package = Path(shader_lsp.__file__).parent
    sections: dict[str, set[Code]] = defaultdict(set)
    seen: set[Code] = set()
    # The shared codes come first, so that one which a language imports is listed where it is defined.
    for path in sorted(
        package.rglob("codes.py"), key=lambda each: ("languages" in each.relative_to(package).parts, each)
    ):
        parts = path.relative_to(package).with_suffix("").parts
        module = import_module(".".join((package.name, *parts)))
        found = {value for value in vars(module).values() if isinstance(value, Code)} - seen
        sections[parts[1].upper() if parts[0] == "languages" else "Shared"] |= found
        seen |= found
    return "".join(_code_table(title, codes) for title, codes in sections.items())


def _code_table(title: str, codes: set[Code]) -> str:
    rows = sorted(
        f"| `{code.name}`{' †' * code.needs_full_context} | {code.severity} | {code.summary.replace('|', '&#124;')} |\n"
        for code in codes
    )
    return f"\n## {title}\n\n| code | severity | meaning |\n|---|---|---|\n{''.join(rows)}"


def extension_table() -> str:
    by_vendor = defaultdict(list)
    for name in sorted(extensions.names(), key=str.lower):
        _, vendor, rest = name.split("_", 2)
        by_vendor[vendor].append(f"`{rest}`")
    rows = (f"| `GL_{vendor}_` | {', '.join(names)} |\n" for vendor, names in by_vendor.items())
    return f"\n| prefix | extensions |\n|---|---|\n{''.join(rows)}"


PAGES = {"diagnostics.md": code_tables, "glsl.md": extension_table}


def current_text(page: str) -> str:
    written, mark, _ = (DOCS / page).read_text("utf-8").partition(MARK)
    assert mark, f"{page} has lost its mark"
    return written + mark + PAGES[page]()


if __name__ == "__main__":
    for name in PAGES:
        (DOCS / name).write_text(current_text(name), "utf-8", newline="\n")
