"""Each use of a resource must lead to one global, which the shader cannot change or choose as it runs."""

from collections.abc import Iterator, Sequence

from shader_lsp.languages.hlsl.codes import INVALID_RESOURCE_USE
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.validation.dataflow import variable_of
from shader_lsp.languages.hlsl.validation.likeness import statements_of
from shader_lsp.languages.hlsl.validation.usage import Finding, Usage
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression, Statement, TreeNode
from shader_lsp.semantics.model.types import Array, Image, Opaque, Sampler
from shader_lsp.source.spans import Extent

_HANDLES = (Image, Sampler, Opaque)
_CHOICES = (tree.If, tree.Switch, tree.Loop)


def choice_findings(usage: Usage) -> Iterator[Finding]:
    for choice in usage.all_of(tree.Conditional):
        if type(choice.type) in _HANDLES:
            yield from _chosen(choice, choice, *choice.operands)
    assignments = [each for each in usage.all_of(tree.Assign) if type(each.type) in _HANDLES]
    for each in assignments:
        if (target := _global(each.target)) and target is not _global(each.source):
            message = f"'{target.name}' is bound by the application, and cannot be assigned; make it 'static'"
            yield Finding(each, each.target, INVALID_RESOURCE_USE, message, INVALID_RESOURCE_USE)
    if assignments:
        yield from _assigned_in_branches(usage, assignments)
    if type(usage.definition.function.result) in _HANDLES:
        yield from _returned_from_branches(usage)
    for declared in usage.all_of(tree.Declare):
        if type(type_ := declared.variable.type) is Array and type(type_.element) in _HANDLES:
            yield from _indexed(usage, declared, assignments)


def _global(node: Expression | None) -> Variable | None:
    variable = variable_of(node) if node and objects.tag_of(node.type, "register") else None
    is_bound = variable and variable.qualifiers.storage is Storage.UNIFORM and type(variable.type) in (*_HANDLES, Array)
    return variable if is_bound else None


def _chosen(
    use: TreeNode, where: Extent, test: Expression, first: Expression | None, second: Expression | None
) -> Iterator[Finding]:
    one, other = _global(first), _global(second)
    if one and other and one is not other:
        message = (
            f"'{one.name}' or '{other.name}' is chosen as the shader runs; use each in its own branch, or an array"
        )
        yield Finding(use, where, INVALID_RESOURCE_USE, message, if_varying=test)


def _last_given(statements: Sequence[Statement], variable: Variable) -> Expression | None:
    """By a plain assignment in a branch that has nothing else to decide."""
    if not all(isinstance(each, tree.Evaluate | tree.Declare) for each in statements):
        return None
    for each in reversed(statements):
        match each:
            case tree.Evaluate(expression=tree.Assign(target=tree.Name() as name) as found) if (
                name.variable is variable
            ):
                return found.source
    return None


def _assigned_in_branches(usage: Usage, assignments: list[tree.Assign]) -> Iterator[Finding]:
    targets = [each.target for each in assignments if isinstance(each.target, tree.Name)]
    for declared in usage.all_of(tree.Declare):
        variable = declared.variable
        own = [each for each in targets if each.variable is variable]
        if not own or variable.qualifiers.storage is not Storage.LOCAL:
            continue
        around = (each for each in usage.nodes if isinstance(each, _CHOICES) and declared.end <= each.start)
        holding = (each for each in around if all(each.start <= name.start < each.end for name in own))
        choice = max(holding, key=lambda each: each.start, default=None)
        if choice is None:
            continue
        test, ways = _ways_through(choice)
        given = [_last_given(each, variable) if each else declared.initializer for each in ways]
        first = next((each for each in given if each is not declared.initializer and _global(each)), None)
        second = next((each for each in given if _global(each) not in (None, _global(first))), None)
        later = [each for each in usage.all_of(tree.Name) if each.variable is variable and each.start >= choice.end]
        # A use under a condition of its own may be one that the choice settles.
        guards = usage.dataflow.guards
        if test and first and (use := next((each for each in later if guards.get(each) == guards.get(choice)), None)):
            yield from _chosen(use, first, test, first, second)


def _ways_through(choice: tree.If | tree.Switch | tree.Loop) -> tuple[Expression | None, list[Sequence[Statement]]]:
    """What decides, and the statements on each way. One with none passes the choice by."""
    if isinstance(choice, tree.If):
        return choice.condition, [statements_of(choice.then), statements_of(choice.otherwise)]
    if isinstance(choice, tree.Loop):
        return choice.condition, [statements_of(choice.body), []]
    ended = [each.statements for each in choice.cases if each.statements and _is_break(each.statements[-1])]
    has_default = any(each.is_default for each in choice.cases)
    return choice.selector, [*(each[:-1] for each in ended), *([] if has_default else [[]])]


def _is_break(node: Statement) -> bool:
    return isinstance(node, tree.Jump) and node.kind is tree.JumpKind.BREAK


def _returned(statement: tree.Statement | None) -> Expression | None:
    if isinstance(statement, tree.Compound) and statement.statements:
        statement = statement.statements[0]
    return statement.result if isinstance(statement, tree.Jump) else None


def _returned_from_branches(usage: Usage) -> Iterator[Finding]:
    statements = usage.definition.body.statements
    for each, following in zip(statements, [*statements[1:], None], strict=False):
        if isinstance(each, tree.If) and (first := _returned(each.then)):
            yield from _chosen(first, first, each.condition, first, _returned(each.otherwise or following))


def _indexed(usage: Usage, declared: tree.Declare, assignments: list[tree.Assign]) -> Iterator[Finding]:
    """A local array of several globals."""
    given = (
        list(declared.initializer.children()) if isinstance(declared.initializer, tree.Flatten | tree.Construct) else []
    )
    given += [each.source for each in assignments if variable_of(each.target) is declared.variable]
    different = list({_global(each): each for each in given if _global(each)}.values())
    for each in usage.all_of(tree.Index) if len(different) > 1 else ():
        if isinstance(each.operand, tree.Name) and each.operand.variable is declared.variable:
            yield from _chosen(each, each, each.index, *different[:2])
