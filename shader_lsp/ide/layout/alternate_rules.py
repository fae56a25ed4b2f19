"""A block as it would lie under another rule than its own."""

from dataclasses import replace

from shader_lsp import languages
from shader_lsp.semantics.layout import Rules
from shader_lsp.semantics.model.symbols import Block


def known_rules() -> dict[str, Rules]:
    """Those of all languages, by name."""
    return {rules.name: rules for name in languages.NAMES for rules in languages.language_named(name).layout_rules}


def under_rule(block: Block, rules: Rules) -> Block:
    """Naming the rule settles what a guessed target or the driver left open."""
    if block.driver_layout:
        remark = f"As declared, its layout on OpenGL is '{block.driver_layout}', which the driver decides."
        return replace(block, rules=rules, remark=remark, other_target=None, driver_layout="")
    if rules.name == block.rules.name:
        return replace(block, other_target=None)
    theirs = block.other_target and block.other_target.rules
    rules = theirs if theirs and theirs.name == rules.name else rules
    return replace(
        block, rules=rules, remark=f"As declared, it follows {block.rules.name}.", other_target=None, defect=""
    )
