"""The lints that need the flow analysis."""

from shader_lsp.lints.flow import (
    divergent_barrier,
    divergent_derivative,
    divergent_sample,
    endless_loop,
    loop_out_of_bounds,
    lost_parameter_write,
    maybe_uninitialized,
    path_without_result,
    uninitialized_variable,
    unset_out_parameter,
    unwritten_global,
    unwritten_output,
)

LINTS = (
    divergent_barrier.LINT,
    divergent_derivative.LINT,
    divergent_sample.LINT,
    endless_loop.LINT,
    loop_out_of_bounds.LINT,
    lost_parameter_write.LINT,
    maybe_uninitialized.LINT,
    path_without_result.LINT,
    uninitialized_variable.LINT,
    unset_out_parameter.LINT,
    unwritten_global.LINT,
    unwritten_output.LINT,
)
