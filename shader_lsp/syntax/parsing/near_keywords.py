"""Which keywords a name may be a slip of the fingers for."""

from collections.abc import Iterator, Mapping

from shader_lsp.syntax.nodes import NAME, Token, is_written

QUALIFIER = "QUALIFIER"
_TYPES = frozenset(("int", "float", "sampler"))  # each is one letter from a qualifier


def respellings(token: Token, keywords: Mapping[str, str]) -> Iterator[Token]:
    """The token as each keyword that it is one slip from. A word in capitals is rather a macro."""
    word = token.text
    if token.kind != NAME or not is_written(token) or word in keywords or word in _TYPES or word.isupper():
        return
    for keyword, kind in keywords.items():
        # A type of the user's, such as `Point`, stands where a qualifier could.
        if abs(len(word) - len(keyword)) < 2 and _is_slip(word if kind == QUALIFIER else word.lower(), keyword):
            yield Token(kind, keyword, token.start, token.end)


def _is_slip(word: str, keyword: str) -> bool:
    """Most short words are one letter from a short keyword, so those count only with their own letters."""
    if len(keyword) < 4 and set(word) != set(keyword):
        return False
    same = next((at for at, letter in enumerate(word) if keyword[at : at + 1] != letter), len(word))
    rest, wanted = word[same:], keyword[same:]
    is_swap = rest[1::-1] + rest[2:] == wanted
    return not word[0].isupper() and (is_swap or rest[1:] in (wanted, wanted[1:]) or rest == wanted[1:])
