"""Names the ids of a listing, so that an edit to the source changes few of its lines.

No name depends on a position. A local has its function's name before its own. What has no name is called after a digest
of the run of instructions that first uses it, which is about one statement, and numbered within that run.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from shader_lsp.backend.spirv.assembly import Assembly, Id, Line, Section
from shader_lsp.source.interludes import interlude

_LETTERS = "bcdfghjklmnpqrstvwxz"  # no vowels, so that a digest is no word
_DIGEST_LENGTH = 4


def id_names(assembly: Assembly) -> dict[Id, str]:
    namer, code = _Namer(), assembly.sections[Section.FUNCTIONS]
    outside = [line for section, lines in assembly.sections.items() if section < Section.FUNCTIONS for line in lines]
    for line in (*(each for each in code if each.op == "OpFunction"), *outside):
        if line.result and line.result.name:
            namer.give(line.result, line.result.name)
    for line in outside:
        if line.result and not line.result.name:
            namer.give(line.result, "_".join([*([namer.names[line.type]] if line.type else []), namer.digest([line])]))
    function = ""
    for run in _runs(code):
        if run[0].op == "OpFunction" and run[0].result:
            function = namer.names.get(run[0].result) or namer.give(run[0].result, namer.digest(run))
        for each in _ids(run):
            if each.name and each not in namer.names:
                namer.give(each, f"{function}_{each.name}")
        if run[0].op != "OpVariable":  # a temporary is named where it is used
            namer.number(run, function)
    namer.number(code, "")
    return namer.names


def _runs(code: Iterable[Line]) -> Iterator[list[Line]]:
    """Each ends with an instruction that leaves no value, such as a store, a branch or a label."""
    run: list[Line] = []
    for line in code:
        run.append(line)
        is_void = line.type is not None and line.type.name == "void" and line.op != "OpFunction"
        if (line.result is None and not line.op.endswith("Merge")) or line.op in ("OpLabel", "OpVariable") or is_void:
            yield run
            run = []


def _ids(lines: Iterable[Line]) -> Iterator[Id]:
    return (each for line in lines for each in (line.result, *line.operands) if isinstance(each, Id))


class _Namer:
    def __init__(self) -> None:
        self.names: dict[Id, str] = {}
        self._uses: dict[str, int] = {}
        self._digests: set[str] = set()
        self._repeats = Counter[str]()

    def give(self, id_: Id, wish: str) -> str:
        name = wish = re.sub(r"\W", "_", wish, flags=re.ASCII)
        while name in self._uses:
            self._uses[wish] += 1
            name = f"{wish}_{self._uses[wish]}"
        self._uses[name], self.names[id_] = 0, name
        return name

    def number(self, run: Sequence[Line], function: str) -> None:
        interlude()
        if unnamed := [each for each in dict.fromkeys(_ids(run)) if each not in self.names]:
            digest = self.digest(run, function)
            for number, each in enumerate(unnamed, 1):
                self.give(each, f"{digest}{number}")

    def digest(self, lines: Iterable[Line], function: str = "") -> str:
        """A new one each time. Of other runs' digests it takes no notice, so that a change does not spread."""
        parts = (each for line in lines for each in (line.op, line.type, *line.operands))
        text = function + " ".join(self._word(each, is_local=bool(function)) for each in parts)
        self._repeats[text] += 1
        code = zlib.crc32(f"{self._repeats[text]} {text}".encode(errors="replace"))
        digest = "".join(_LETTERS[code // len(_LETTERS) ** at % len(_LETTERS)] for at in range(_DIGEST_LENGTH))
        while digest in self._digests:
            digest += _LETTERS[code % len(_LETTERS)]
        self._digests.add(digest)
        return digest

    def _word(self, operand: object, *, is_local: bool) -> str:
        if not isinstance(operand, Id):
            return str(operand)
        return operand.name if is_local else self.names.get(operand, "")
