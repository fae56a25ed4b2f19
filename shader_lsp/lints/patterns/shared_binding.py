"""Finds two resources of different kinds on one Vulkan binding.

A binding has one descriptor type, so the host can fill only one of the two, and the other reads garbage.

```glsl
layout(set = 0, binding = 1) uniform Fog { vec4 tint; } fog;
layout(set = 0, binding = 1) uniform sampler2D depth;
```

These are not reported: views of one kind, such as two storage blocks; a texture and its sampler; unsized arrays, which
may hold mutable descriptors; resources of different entry points; and HLSL's `register`s, which the host may shift.
"""

from collections.abc import Hashable, Iterator

from shader_lsp.lints.lint import Lint
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import (
    Array,
    Dimension,
    Image,
    ImageUse,
    Opaque,
    Sampler,
    Struct,
    innermost,
)
from shader_lsp.semantics.stretches import gathered
from shader_lsp.source.problems import Code, Note, Problem, Severity

CODE = Code("shared-binding", "Two resources of different kinds have one binding.", Severity.WARNING)

_HALVES = {"a texture", "a sampler"}  # a combined descriptor serves both


def _kind(variable: Variable) -> str | None:
    match innermost(variable.type):
        case Image(dimension=Dimension.SUBPASS):
            return "an input attachment"
        case Image(dimension=Dimension.BUFFER, use=use):
            return "a storage texel buffer" if use is ImageUse.STORAGE else "a texel buffer"
        case Image(use=use):
            return "a storage image" if use is ImageUse.STORAGE else "a texture"
        case Sampler():
            return "a sampler"
        case Struct():
            return "a storage buffer" if variable.qualifiers.storage is Storage.BUFFER else "a uniform buffer"
        case Opaque(name="ConstantBuffer"):
            return "a uniform buffer"
        case Opaque(name=name) if name.endswith(("StructuredBuffer", "AddressBuffer")):
            return "a storage buffer"
        case Opaque(name=name) if "ccelerationStructure" in name:
            return "an acceleration structure"
    return None


def _bound(items: list[CheckedItem]) -> Iterator[Variable]:
    declared = (node.variable for checked in items for node in checked.nodes if type(node) is tree.Declare)
    return (variable for variable in declared if "binding" in variable.qualifiers.layout)


def _check(analysis: Analysis) -> Iterator[Problem]:
    if analysis.options.target is not Target.VULKAN:
        return
    first: dict[tuple[int, int | None], Variable] = {}
    for variable in gathered(analysis.module.items, _bound):
        layout = variable.qualifiers.layout
        if "register" in layout or (type(variable.type) is Array and variable.type.length is None):
            continue
        group, binding = place = layout.get("set") or 0, layout["binding"]
        if (earlier := first.setdefault(place, variable)) is variable or not variable.span or not earlier.span:
            continue
        kinds = _kind(earlier), _kind(variable)
        if (
            all(kinds)
            and kinds[0] != kinds[1]
            and set(kinds) != _HALVES
            and not _are_apart(analysis, earlier, variable)
        ):
            message = f"this is {kinds[1]}, but binding {binding} of set {group} already holds {kinds[0]}"
            yield Problem(CODE, message, variable.span, (Note("declared here", earlier.span),))


def _are_apart(analysis: Analysis, one: Variable, other: Variable) -> bool:
    """Whether both are used, but no function reaches both."""
    callers: dict[Hashable, set[Hashable]] = {}
    users: dict[Variable, set[Hashable]] = {one: set(), other: set()}
    for checked in analysis.module.items:
        for caller, callee, _ in checked.calls:
            callers.setdefault(callee.key, set()).add(caller and caller.key)
        if _are_apart not in checked.memo:
            checked.memo[_are_apart] = {
                root.function.key: {node.variable for node in tree.walk(root) if isinstance(node, tree.Name)}
                for root in checked.nodes
                if isinstance(root, tree.FunctionDefinition)
            }
        for variable, found in users.items():
            found.update(key for key, used in checked.memo[_are_apart].items() if variable in used)
    for found in users.values():
        pending = list(found)
        while pending:
            new = callers.get(pending.pop(), set()) - found
            found |= new
            pending += new
    return all(users.values()) and users[one].isdisjoint(users[other])


LINT = Lint(CODE, check_module=_check, doc=__doc__)
