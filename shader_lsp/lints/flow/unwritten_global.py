"""Finds a global variable with no initializer that the shader reads, and never sets.

Mostly it was meant to be a `uniform` or an input, or the function that sets it is never called.

```glsl
float time;
layout(location = 0) out vec4 color;
void main() { color = vec4(sin(time)); }
```
"""

from collections.abc import Iterator

from shader_lsp.lints.flow.support import is_all_known, is_in_inactive_code
from shader_lsp.lints.lint import Lint
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.flow.components import size_of
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.source.problems import Code, Note, Problem, Severity

CODE = Code("unwritten-global", "A global variable is read, but nothing sets it.", Severity.WARNING)


def _check(analysis: Analysis) -> Iterator[Problem]:
    unset = [each for each in analysis.own_leads.globals if each.qualifiers.storage is Storage.PRIVATE]
    roots = [each for entry in analysis.module.entry_points for each in (entry.function, entry.patch_function) if each]
    flows = [flow for root in roots for flow in analysis.flow.named_from(root)] if unset else []
    for flow in flows[::-1]:  # callees first, as the entry point is what is edited most
        if not (unset := [each for each in unset if each not in flow.changed]):
            return
    if not flows or not is_all_known(analysis, *roots):
        return
    reads = analysis.flow.reach(*roots).globals()
    for variable in unset:
        if (
            variable in reads
            and variable.span
            and size_of(variable.type)
            and not is_in_inactive_code(analysis, variable.name)
        ):
            message = f"'{variable.name}' is read, but nothing sets it; only a uniform gets a value from the host"
            yield Problem(CODE, message, variable.span, (Note("read here", reads[variable]),))


LINT = Lint(CODE, check_module=_check, doc=__doc__)
