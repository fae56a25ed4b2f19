"""Reads the tables that say how a language writes what the others have under another name.

A `[section]` names the language that its rows come from. A row has up to four columns, parted by ` | `:

1. A regular expression for the foreign name.
2. The use: `name` for a type or its constructor; `value`; `call`; `...` for a call with several arguments, which
   `...` then stands for; or the names of exactly so many arguments.
3. What to write, with `\\1` for a group of the name. It must keep the meaning; `-` if nothing short does.
4. A remark for the message.

The first row that fits is taken.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.semantics.builtin_table import table_lines

WHOLE_NAME_USES = ("name", "value", "call")
_LANGUAGES = Path(__file__).parents[1] / "languages"


class Translation(NamedTuple):
    origin: str
    use: str
    replacement: str  # may be empty
    remark: str


@cache
def _rows(language: str) -> list[tuple[re.Pattern[str], Translation]]:
    path, rows = _LANGUAGES / language / "tables" / "foreign_names.txt", []
    for line, origin in table_lines(path) if path.is_file() else ():
        pattern, use, replacement, remark = (*line.split(" | "), "")[:4]
        rows.append((re.compile(pattern), Translation(origin, use, replacement.removeprefix("-"), remark)))
    return rows


def translations(language: str, name: str) -> list[Translation]:
    return [
        row._replace(replacement=found.expand(row.replacement), remark=found.expand(row.remark))
        for pattern, row in _rows(language)
        if (found := pattern.fullmatch(name))
    ]
