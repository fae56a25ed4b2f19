"""A block as it would lie under another rule than its own, and a struct as it would lie in a buffer."""

from dataclasses import replace

from shader_lsp import languages
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import Rules
from shader_lsp.semantics.model.symbols import Block, Role
from shader_lsp.semantics.model.types import Struct


def known_rules() -> dict[str, Rules]:
    """Those of all languages, by name."""
    return {rules.name: rules for name in languages.NAMES for rules in languages.language_named(name).layout_rules}


def struct_named(analysis: Analysis, name: str) -> Struct | None:
    references = (each for checked in analysis.module.items for each in checked.references)
    symbols = (each.symbol for each in references if each.role is Role.DEFINITION)
    return next((each for each in symbols if isinstance(each, Struct) and each.name == name), None)


def struct_under_rule(analysis: Analysis, struct: Struct, rules: Rules) -> Block:
    return Block(struct.name, struct, rules, "struct", is_row_major=analysis.options.switch("matrix_order") == "row")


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
