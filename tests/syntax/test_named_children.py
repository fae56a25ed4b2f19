import pytest

from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.parsing.tables import load_tables
from tests.support.snippets import open_shader


@pytest.mark.parametrize("language", ["glsl", "hlsl", "wgsl"])
def test_the_names_in_a_grammar_fit_its_rules(language):
    tables = load_tables(language)
    assert set(tables.shapes) <= {rule.kind for rule in tables.rules}
    for rule in tables.rules:
        shape = tables.shapes.get(rule.kind, {})
        assert all(isinstance(getattr(Node, name), property) for name in shape)
        if any(isinstance(place, slice) for place in shape.values()):
            assert len(rule.children) >= len(shape) - 1, rule
        elif shape and not (rule.collapses and len(rule.children) == 1):
            # The run of effect tokens in HLSL's declarator is spliced in, and leaves no children.
            is_declarator = (language, rule.kind) == ("hlsl", "declarator")
            kept = [index for index, is_spliced in rule.children if not (is_declarator and is_spliced)]
            assert len(kept) == len(shape), rule


def test_an_effect_state_block_does_not_shift_the_children():
    (declaration,) = (
        open_shader("SamplerState s { Filter = LINEAR; };", name="test.hlsl").analysis.unit.items[0].tree.children
    )
    (declarator,) = declaration.declarators.children
    assert len(declarator.children) == len(declarator.shape)


def test_children_are_read_by_name():
    (function,) = open_shader("void main() { max(1, 2); }").analysis.unit.items[0].tree.children
    call = function.body.children[0].expression
    assert [each.text for each in (function.prototype.name, call.callee, *call.items)] == ["main", "max", "1", "2"]
