"""Random expressions from the forms in expressions.txt, each written once over constants and once over variables."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from tests.backend.spirv.programs import GLSL, HLSL, WGSL

_DIALECTS = (GLSL, HLSL, WGSL)
_LETTERS = {"n": "fiu", "w": "iu", "N": "1234", "V": "234", "W": "234"}
_HOLE = re.compile(r"\{(:?)(\w+)(\.?)\}")
_LEAF = re.compile(r"@(\d+)")
_MATRICES = ("mat{0}x{1}", "float{1}x{0}", "mat{0}x{1}f")
_VARIABLES = ("{type} {name} = {value};",) * 2 + ("var {name}: {type} = {value};",)
_CONSTANTS = ("const {type} {name} = {value};", "static const {type} {name} = {value};", "const {name} = {value};")
_LARGE = {"i": (0x7FFFFFFF, -0x7FFFFFFF, 0x12345678, -65536), "u": (0xFFFFFFFF, 0x80000000, 0x9ABCDEF0, 33)}


@cache
def forms(column):
    """By type, which starts with `~` for those that round: for each row, every way to read its letters."""
    table = {}
    lines = Path(__file__).with_name("expressions.txt").read_text().splitlines()
    for result, texts in (line.split(maxsplit=1) for line in lines if line and line[0] != "#"):
        form = [text.strip() for text in re.split(r"(?<= )\|(?= )", texts)[: column + 1] if text.strip()][-1]
        types = result + "".join(hole[2] for hole in _HOLE.finditer(form))
        letters = [letter for letter in _LETTERS if letter in types]
        for meanings in product(*map(_LETTERS.get, letters)) if form != "-" else ():
            reading = str.maketrans(dict(zip(letters, meanings, strict=True)))
            table.setdefault(result.translate(reading), {}).setdefault(form, []).append(reading)
    return table


@dataclass
class Sample:
    kind: str
    width: int
    constant: str  # a declaration of its value
    variables: str  # the declarations that `running` needs
    running: str


class Generator:
    def __init__(self, dialect, random):
        self._dialect, self._random, self._column = dialect, random, _DIALECTS.index(dialect)
        self._leaves = []

    def sample(self, name, depth):
        random, table = self._random, forms(self._column)
        top = random.choice([each for each in table if each[0] != "m"])
        self._leaves = []
        text, type_ = self._filled(top, depth), top.lstrip("~")
        names = [f"{name}_{index}" for index in range(len(self._leaves))]
        variables = [self._declare(_VARIABLES, each, *leaf) for each, leaf in zip(names, self._leaves, strict=True)]
        # Lowering treats known operands apart, so some stay constant; but WGSL would refuse a divisor that is then 0.
        share = 1 if self._dialect is WGSL and re.search(r"[/%] \(*[@a-z~-]", text) else 0.8
        mixed = [each if random.random() < share else leaf[1] for each, leaf in zip(names, self._leaves, strict=True)]
        constant = _LEAF.sub(lambda leaf: self._leaves[int(leaf[1])][1], text)
        running = _LEAF.sub(lambda leaf: mixed[int(leaf[1])], text)
        constant = self._declare(_CONSTANTS, name, type_, constant)
        return Sample(type_[0], int(type_[1]), constant, " ".join(variables), running)

    def _declare(self, patterns, name, type_, value):
        return patterns[self._column].format(name=name, type=self._spelled(type_), value=value)

    def _spelled(self, type_):
        if type_[0] == "m":
            return _MATRICES[self._column].format(*type_[1:])
        return self._dialect.type(type_[0], int(type_[1]))

    def _filled(self, type_, depth):
        form, readings = self._random.choice(list(forms(self._column)[type_].items()))
        reading = self._random.choice(readings)

        def fill(hole):
            inner = hole[2].translate(reading)
            if hole[1]:
                return self._spelled(inner)
            if hole[3] or depth == 1 or self._random.random() < 0.2:
                return self._leaf(inner, is_small=bool(hole[3]))
            return self._filled(inner, depth - 1)

        return _HOLE.sub(fill, form)

    def _leaf(self, type_, is_small):
        count = int(type_[1]) * int(type_[2:] or 1)
        numbers = ", ".join(self._number(type_[0], is_small) for _ in range(count))
        self._leaves.append((type_, f"{self._spelled(type_)}({numbers})"))
        return f"@{len(self._leaves) - 1}"

    def _number(self, kind, is_small):
        random = self._random
        if kind == "b":
            return random.choice(("true", "false"))
        if kind in "fm":
            return str(random.randint(-12, 12) / 4)
        if not is_small and random.random() < 0.2:
            return f"{random.choice(_LARGE[kind])}{'u' * (kind == 'u')}"
        return str(random.randint(-9, 9)) if kind == "i" else f"{random.randint(0, 9)}u"
