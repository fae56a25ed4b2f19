"""The lints that look at one expression, statement or declaration."""

from shader_lsp.lints.lint import Lint
from shader_lsp.lints.patterns import (
    assignment_in_condition,
    chained_comparison,
    comma_operator,
    component_count,
    componentwise_product,
    constant_nan,
    dropped_result,
    empty_body,
    identical_branches,
    identical_operands,
    integer_division,
    misleading_indentation,
    reversed_bounds,
    reversed_smoothstep,
    self_assignment,
    shared_binding,
    swapped_arguments,
)

LINTS: tuple[Lint, ...] = (
    assignment_in_condition.LINT,
    chained_comparison.LINT,
    comma_operator.LINT,
    component_count.LINT,
    componentwise_product.LINT,
    constant_nan.LINT,
    empty_body.LINT,
    identical_branches.LINT,
    identical_operands.LINT,
    integer_division.LINT,
    misleading_indentation.LINT,
    reversed_bounds.LINT,
    reversed_smoothstep.LINT,
    self_assignment.LINT,
    shared_binding.LINT,
    swapped_arguments.LINT,
    dropped_result.LINT,
)
