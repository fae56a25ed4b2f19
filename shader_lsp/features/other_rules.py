"""A block as it would lie under another rule than its own."""

from dataclasses import replace

from shader_lsp import languages
from shader_lsp.semantics.layout import Rules
from shader_lsp.semantics.symbols import Block


def known_rules() -> dict[str, Rules]:
    """Those of all languages, by name."""
    return {rules.name: rules for name in languages.NAMES for rules in languages.language_named(name).layout_rules}


def under_rule(block: Block, rules: Rules) -> Block:
    if rules == block.rules:
        return block
    return replace(block, rules=rules, remark=f"As declared, it follows {block.rules.name}.")
