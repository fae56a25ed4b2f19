"""Damages a shader at random: mostly in ways that still parse, so that the checkers and the back end see odd code."""

import re

_PIECE = re.compile(r"\d[\w.]*|\w+|\s+|.")
_NUMBERS = ["0", "-1", "1.5", "3u", "1e40", "2147483648", "4294967296", "0x", "1e-50", "65536", "1.0h", "true"]
_NOISE = [*"{}()[]<>;,.:=?#@\\\"'*&\0é\r", "/*", "*/", "//", "##", "\\\n", "\n#if ", "\n#define ", "\n#endif\n", "::"]


def _kind(piece):
    return "number" if piece[0].isdigit() else "name" if piece[0].isalpha() else "blank" if piece.isspace() else "sign"


def mutated(text, rng, donor=""):
    """One to three changes. `donor` is another shader to take words and lines from."""
    pieces = _PIECE.findall(text)
    pool, lines = pieces + _PIECE.findall(donor), (text + donor).splitlines(keepends=True)
    for _ in range(rng.randint(1, 3)):
        at = rng.choice([index for index, piece in enumerate(pieces) if piece.strip()] or [0])
        kind = _kind(pieces[at] or " ")
        match rng.randrange(10):
            case 0:
                pieces[at : at + rng.randint(1, 8)] = [" "]
            case 1:
                pieces.insert(at, rng.choice(_NOISE))
            case 2 | 3:
                line_end = next((index for index in range(at, len(pieces)) if "\n" in pieces[index]), at)
                pieces.insert(line_end, "\n" + rng.choice(lines))
            case 4:
                pieces[at] = rng.choice(_NUMBERS)
            case _:
                pieces[at] = rng.choice([each for each in pool if _kind(each) == kind] or [" "])
    return "".join(pieces)
