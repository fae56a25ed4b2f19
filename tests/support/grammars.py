"""Compares our parser with lark's own, for any of the grammars."""

import logging
import re

import lark

from shader_lsp.syntax.nodes import ABSENT, Token
from shader_lsp.syntax.parsing.tables import build_lark, grammar_text, token_kinds


def shift_reduce_conflicts(grammar, caplog):
    """The terminals on which lark silently chose to shift."""
    with caplog.at_level(logging.DEBUG, logger="lark"):
        build_lark(grammar_text(grammar), debug=True)
    return sorted(re.findall(r"Shift/Reduce conflict for terminal (\w+)", caplog.text))


def check_same_trees_as_lark(grammar, items):
    reference = build_lark(grammar_text(grammar))
    terminals = {kind: name for name, kind in token_kinds(reference).items()}
    assert items
    for item in items:
        parser = reference.parse_interactive("")
        for token in item.tokens:
            parser.feed_token(lark.Token(terminals.get(token.kind, token.kind), token.text))
        assert _ours(item.tree) == _theirs(parser.feed_eof())


def _ours(node):
    if node is ABSENT:
        return None
    return node.text if isinstance(node, Token) else (node.kind, list(map(_ours, node.children)))


def _theirs(node):
    return (str(node.data), list(map(_theirs, node.children))) if isinstance(node, lark.Tree) else node and str(node)
