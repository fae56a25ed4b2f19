"""What macros can expand to, judged by the text of all their definitions, be they active or not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.raw_tokens import Line, directive_of

DEFINE = re.compile(r"#[ \t]*define[ \t]+(\w+)(\([^)]*\))?((?:\\\r?\n|.)*)")
_WORD = re.compile(r"\w+|#")


class MacroGraph:
    def __init__(self, files: Iterable[SourceFile]) -> None:
        self._users: dict[str, list[str]] = defaultdict(list)
        for name, parameters, body in (each for file in files for each in DEFINE.findall(file.text)):
            for word in {*_WORD.findall(body)}.difference(_WORD.findall(parameters)):
                self._users[word].append(name)

    def leading_to(self, *words: str) -> set[str]:
        """The words, and the macros that can expand to one, however indirectly."""
        found, pending = set(words), list(words)
        while pending:
            pending += (fresh := {*self._users.get(pending.pop(), ())} - found)
            found |= fresh
        return found

    def pasting(self) -> set[str]:
        """The macros that can come to a `##`, or to a `#` that makes a string."""
        return self.leading_to("#") - {"#"}


def words_used_together(lines: list[Line]) -> Iterator[set[str]]:
    """Those of each line that is no definition, and of the lines that a macro's arguments could take in with it."""
    words, depth = set[str](), 0
    for line in lines:
        if directive_of(line) == "define":
            continue
        if depth <= 0 and line[0].text != "(":
            yield words
            words, depth = set(), 0
        words.update(each.text for each in line)
        depth += sum((each.text == "(") - (each.text == ")") for each in line)
    yield words
