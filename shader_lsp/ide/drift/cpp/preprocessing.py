"""Runs our preprocessor over a header as a C++ compiler would."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass

from shader_lsp.source import limits
from shader_lsp.source.environment import Environment, History
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.language import predefine
from shader_lsp.syntax.lexer import C_OPERATORS, Lexer
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.preprocessing.hooks import PreprocessorHooks
from shader_lsp.syntax.preprocessing.macros import COUNTER, HAS_INCLUDE, POSITION_MACROS, PRAGMA, Macro
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import INLINE_STRIDE, FileState, IncludeResolver

LEXER = Lexer(r"\.?\d(?:[eEpP][+-]|'\w|[\w.])*|'(?:\\.|[^'\\\r\n])'", f"{C_OPERATORS} :: ->")
UNKNOWN_PACK = -1

_PREDEFINED = {"__cplusplus": "202002L", COUNTER: "0", HAS_INCLUDE: "0", PRAGMA: "0"}


@dataclass(frozen=True, slots=True)
class Preprocessed:
    tokens: list[Token]
    files: list[SourceFile | None]  # by the number in a token's offset
    packs: list[tuple[int, int]]  # each `#pragma pack`: the index of the next token, and the value from there on
    macros: Mapping[str, object]  # at the end

    def locate(self, token: Token) -> Location:
        number, start = divmod(token.start, INLINE_STRIDE)
        file = self.files[number]
        assert file, "a token came from it"
        return Location(file, start, start + token.end - token.start)

    def pack_at(self, index: int) -> int:
        return self.packs[bisect_right(self.packs, index, key=lambda each: each[0]) - 1][1]


class _Hooks(PreprocessorHooks):
    lexer = LEXER

    def __init__(self) -> None:
        self.pack = 0
        self._pushed: list[int] = []

    def directive(self, name: Token, arguments: list[Token], preprocessor: Preprocessor) -> bool:
        words = [each.text for each in arguments if each.text not in ("(", ",", ")")]
        if name.text == "pragma" and words[:1] == ["pack"]:
            self._pack(words[1:])
        return True

    def undefined_value(self, name: Token, preprocessor: Preprocessor) -> int:
        return int(name.text == "true")

    def _pack(self, words: list[str]) -> None:
        match words:
            case []:
                self.pack = 0
            case ["push", *rest]:
                self._pushed.append(self.pack)
                if rest:
                    self._pack(rest[-1:])
            case ["pop"]:
                self.pack = self._pushed.pop() if self._pushed else 0
            case ["1" | "2" | "4" | "8" | "16" as number]:
                self.pack = int(number)
            case _:
                self.pack = UNKNOWN_PACK


def preprocess(file: SourceFile, defines: Mapping[str, str], resolve: IncludeResolver) -> Preprocessed:
    macros = (predefine(LEXER, *each) for each in {**_PREDEFINED, **defines}.items())
    environment = Environment[Macro](History({**POSITION_MACROS, **{each.name: each for each in macros}}))
    hooks, tokens, packs = _Hooks(), list[Token](), [(0, 0)]
    preprocessor = Preprocessor(hooks, environment, resolve, file, 0, FileState())
    preprocessor.is_inside_item = True  # so that it reads each include in place
    while (line := preprocessor.next_tokens()) is not None:
        if hooks.pack != packs[-1][1]:
            # A `_Pragma` among other tokens takes hold somewhere within the line.
            packs += [(len(tokens), UNKNOWN_PACK), (len(tokens) + len(line), hooks.pack)]
        tokens += line
        if preprocessor.expander.produced > limits.EXPANDED_TOKENS_PER_UNIT:
            break
    files = [file, *(each.file for each in preprocessor.finish().inlined)]
    return Preprocessed(tokens, files, packs, environment.table)
