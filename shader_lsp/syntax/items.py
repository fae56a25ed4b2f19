"""Reads one segment: preprocesses its lines, splits them into items and parses those."""

import re

from shader_lsp.source import codes
from shader_lsp.source.environment import Environment
from shader_lsp.source.internal_errors import internal_error
from shader_lsp.source.problems import Unknown
from shader_lsp.source.spans import Span
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import BAD, Node, Token
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.parsing.recovery import repair
from shader_lsp.syntax.parsing.unknown_macros import without_macro_lines
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT, Preprocessor
from shader_lsp.syntax.segments import Item, Segment

_CODE_AHEAD = re.compile(r"[ \t]*+[\w#]").match
_COMMENT_AHEAD = re.compile(r"[\s\ufeff]*+/[/*]").match


def read_segment(syntax: Syntax, preprocessor: Preprocessor, lines: Lines) -> Segment:
    segment, environment = preprocessor.segment, preprocessor.environment
    splitter = syntax.splitter(lines)
    try:
        while (tokens := preprocessor.next_tokens(is_in_braces=splitter.is_in_braces)) is not None:
            splitter.feed(tokens)
            preprocessor.is_inside_item = is_inside = splitter.pending != []
            if not is_inside and preprocessor.can_stop:
                break
        splitter.cut(len(splitter.pending))
        for tokens in splitter.items:
            if item := _parse_item(syntax, tokens, lines, preprocessor):
                segment.items.append(item)
                segment.hints |= item.hints
    except Exception as error:
        preprocessor.problems.append(internal_error(error, Span(segment.anchor, 0, 1)))
        preprocessor.lose_context()
    if (segment.problems or segment.items) and (unknown := environment.state(LACKS_CONTEXT)):
        segment.follows = unknown
    segment.trace = environment.finish_step()
    return preprocessor.finish()


def read_comments(syntax: Syntax, environment: Environment[Macro], text: str, start: int) -> Segment | None:
    """The comments above a declaration are a segment of their own, so that typing in them rechecks nothing."""
    if not _COMMENT_AHEAD(text, start):
        return None
    end = start
    while end < len(text):
        if _CODE_AHEAD(text, end):
            break
        tokens, after = syntax.lexer.line(text, end, 0)
        if tokens:
            break
        end = after
    if end == start or end == len(text) or text[start:end].isspace():
        return None
    segment = Segment()
    segment.is_comments, segment.length, segment.trace = True, end - start, environment.finish_step()
    return segment


def _parse_item(syntax: Syntax, tokens: list[Token], lines: Lines, preprocessor: Preprocessor) -> Item | None:
    environment = preprocessor.environment
    tokens = syntax.classify(tokens, environment, preprocessor)
    tree = syntax.parser.parse(tokens)
    if tree is not None:
        item = Item(preprocessor.anchor, tokens, tree)
    elif native := _without_bad_characters(syntax.translate(tokens, lines, preprocessor), preprocessor):
        tokens = [token for token in tokens if token.kind != BAD]
        lacks_include = environment.state(LACKS_CONTEXT) == Unknown.INCLUDE
        kept, macro_names = without_macro_lines(native, lines) if lacks_include else (native, set())
        repaired = repair(syntax.parser, kept, lines, preprocessor, syntax.keywords)
        tree = syntax.parser.parse(repaired.tokens) or Node("start", [], 0, 0)
        item = Item(preprocessor.anchor, tokens, tree, is_broken=True)
        item.recovered_ranges, item.skipped_names = repaired.recovered_ranges, repaired.skipped_names | macro_names
    else:
        return None
    item.lacks_context = bool(environment.state(LACKS_CONTEXT))
    syntax.annotate(item, environment)
    return item


def _without_bad_characters(tokens: list[Token], preprocessor: Preprocessor) -> list[Token]:
    run_end = -1
    for token in tokens:
        if token.kind == BAD:
            if token.start != run_end:
                preprocessor.report(codes.INVALID_CHARACTER, token, _describe_character(token.text[0]))
            run_end = token.end
    return [token for token in tokens if token.kind != BAD]


def _describe_character(character: str) -> str:
    if character == "\ufffd" or "\udc80" <= character <= "\udcff":
        return "this byte is not UTF-8; save the file as UTF-8"
    if character == '"':
        return "this string is never closed"
    shown = f"'{character}'" if character.isascii() and character.isprintable() else f"U+{ord(character):04X}"
    return f"the character {shown} may stand only in a comment"
