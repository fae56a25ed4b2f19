"""Runs the rules over what each entry point reaches."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from shader_lsp.languages.hlsl.checking.summary import Heading, Summary
from shader_lsp.languages.hlsl.codes import UNSUPPORTED_USE
from shader_lsp.languages.hlsl.root_signatures.coverage import coverage_problems
from shader_lsp.languages.hlsl.rules.availability import stage_name
from shader_lsp.languages.hlsl.rules.work_graphs import COALESCING, THREAD
from shader_lsp.languages.hlsl.syntax.pragmas import ItemState
from shader_lsp.languages.hlsl.validation import bindings, outputs
from shader_lsp.languages.hlsl.validation.evaluation import evaluation_findings
from shader_lsp.languages.hlsl.validation.loops import loop_findings
from shader_lsp.languages.hlsl.validation.operations import derivative_findings, launch_findings, operation_findings
from shader_lsp.languages.hlsl.validation.reach import Frame, Reach, Survival
from shader_lsp.languages.hlsl.validation.resource_choice import choice_findings
from shader_lsp.languages.hlsl.validation.strictness import Strictness
from shader_lsp.languages.hlsl.validation.tessellation import tessellation_problems
from shader_lsp.languages.hlsl.validation.usage import Finding, Usage
from shader_lsp.languages.hlsl.version import version_of
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.flow.summaries import FunctionFlow, UnitFlow, faulty
from shader_lsp.semantics.language import EntryPoint, Module
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Options, Stage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.stretches import gathered
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Note, Problem, Severity
from shader_lsp.source.spans import Anchor
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT
from shader_lsp.syntax.translation_unit import Unit

_GROUPED = (Stage.COMPUTE, Stage.MESH, Stage.TASK)
_ONLY_IN_LIBRARIES = (
    Stage.RAY_GENERATION,
    Stage.INTERSECTION,
    Stage.ANY_HIT,
    Stage.CLOSEST_HIT,
    Stage.MISS,
    Stage.CALLABLE,
)

_Users = list[tuple[Reach, list[bindings.Resource]]]


def validate(unit: Unit[ItemState], options: Options, module: Module, summaries: list[Summary]) -> list[Problem]:
    validator = _Validator(unit, options, module, summaries)
    headings = {each.function.key: each for summary in summaries for each in summary.headings}
    roots: list[tuple[EntryPoint, Heading | None]]
    roots = [(entry, headings[entry.function.key]) for entry in module.entry_points]
    if options.entry is None and options.stage is None:
        # A library that is linked later is not validated, so these get only warnings.
        exports = (each for summary in summaries for each in summary.exports if each.key not in headings)
        roots += [(EntryPoint(each, None), None) for each in exports]
    found = [*(list(validator.problems(*each)) for each in roots), validator.library_problems()]
    # Several entry points may reach one fault; the surest speaks.
    ranked = sorted((each for problems in found for each in problems), key=lambda each: not _is_error(each))
    return list({(each.span, each.message): each for each in reversed(ranked)}.values())


def _is_error(problem: Problem) -> bool:
    return problem.code.severity is Severity.ERROR


class _Validator:
    def __init__(self, unit: Unit[ItemState], options: Options, module: Module, summaries: list[Summary]) -> None:
        self._unit, self._module, self._summaries = unit, module, summaries
        self._version = version_of(options)
        self._in_library: tuple[_Users, _Users] = [], []  # exported functions, and entry points
        self._flow = UnitFlow(module.items)

    def problems(self, entry: EntryPoint, heading: Heading | None) -> Iterator[Problem]:
        """An exported function has no heading."""
        reach = Reach(entry, self._flow, self._usage_of)
        strictness = Strictness(self._version, bool(heading and heading.is_chosen))
        launch = heading.launch if heading else ""
        if entry.function.key not in reach.usages:
            return
        for usage in (reach.usages if launch else reach.notable).values():
            yield from self._judged(reach, strictness, usage, launch)
        for variable, problem in self._if_used:
            if variable in reach.globals and (survival := reach.survival_of(variable)):
                yield problem if survival is Survival.KEPT and heading else replace(problem, code=UNSUPPORTED_USE)
        yield from bindings.groupshared_problems(reach, strictness, is_thread_node=launch == THREAD)
        if self._version.is_vulkan:
            return
        resources = self._resources(reach)
        yield from bindings.resource_problems(reach, strictness, resources)
        yield from bindings.counter_problems(reach, strictness, resources)
        if not heading or launch or entry.stage in _ONLY_IN_LIBRARIES:
            self._in_library[bool(heading)].append((reach, resources))
        for function, text, where in [each for summary in self._summaries for each in summary.root_signatures]:
            if function == entry.function:
                uses = list(bindings.root_signature_uses(reach, resources, self._module.blocks))
                is_library = any(each.is_library for each in self._summaries)
                yield from coverage_problems(text, where, entry.stage, uses, is_library=is_library)
        for block in self._module.blocks:
            yield from bindings.globals_problems(reach, strictness, block)
        for each in self._stage_problems(reach, heading) if heading else ():
            # What seems to be missing may be in code that has an error, or that we could not read.
            if (code := strictness.code(each.code)) and reach.is_whole and self._is_sound:
                yield replace(each, code=code)

    def library_problems(self) -> Iterator[Problem]:
        """Other stages are more often compiled one at a time, each with registers of its own."""
        exported, marked = self._in_library
        if len(marked) > 1:
            yield from bindings.library_problems(marked, Strictness(self._version, is_chosen=True))
        if exported:
            yield from bindings.library_problems(marked + exported, Strictness(self._version, is_chosen=False))

    def _stage_problems(self, reach: Reach, heading: Heading) -> Iterator[Problem]:
        entry = reach.entry
        yield from outputs.position_problems(reach, self._flow.functions[entry.function.key], heading.name)
        if entry.stage in (Stage.MESH, Stage.TASK):
            yield from outputs.mesh_problems(reach, heading.name)
        elif entry.stage in (Stage.TESS_CONTROL, Stage.TESS_EVALUATION):
            yield from tessellation_problems(entry, heading.name)

    def _usage_of(self, flow: FunctionFlow) -> Usage:
        usage = flow.memo.get(Usage)
        if type(usage) is not Usage:
            usage = flow.memo[Usage] = Usage(flow)
            usage.findings += operation_findings(usage, self._version)
            usage.findings += loop_findings(usage, self._unrolled)
            usage.findings += choice_findings(usage)
        return usage

    @cached_property
    def _unrolled(self) -> set[tree.Loop]:
        return {loop for summary in self._summaries for loop in summary.unrolled}

    @cached_property
    def _if_used(self) -> list[tuple[Variable, Problem]]:
        return [each for summary in self._summaries for each in summary.if_used]

    def _resources(self, reach: Reach) -> list[bindings.Resource]:
        """Those that it uses, as they are declared."""
        used = [each for each in gathered(self._module.items, _globals) if each[1] in reach.globals]
        for checked, variable in used:
            if variable not in checked.memo:
                block = next((each for each in checked.blocks if each.variable is variable), None)
                checked.memo[variable] = bindings.resource_of(variable, block)
        return [found for checked, each in used if type(found := checked.memo[each]) is bindings.Resource]

    @cached_property
    def _unsound(self) -> set[Anchor]:
        return {each.item.anchor for each in gathered(self._module.items, faulty)}

    @cached_property
    def _is_sound(self) -> bool:
        return not self._unsound and not LACKS_CONTEXT.read(self._unit.final_state)

    def _judged(self, reach: Reach, strictness: Strictness, usage: Usage, launch: str) -> Iterator[Problem]:
        for finding in self._findings(reach, usage, launch):
            if usage.anchor in self._unsound or (self._version.is_vulkan and not finding.on_vulkan):
                continue
            survival, frame = reach.survival(usage, finding.node, finding.if_varying)
            if survival and any(reach.runs(each, frame) is Survival.DOUBTFUL for each in finding.also):
                survival = Survival.DOUBTFUL
            code = strictness.code(finding.code, finding.on_vulkan, is_sure=survival is Survival.KEPT)
            if survival and code:
                yield self._placed(Problem(code, finding.message, usage.span(finding.where)), frame)

    def _findings(self, reach: Reach, usage: Usage, launch: str) -> Iterable[Finding]:
        stage = reach.entry.stage
        found = [each for each in usage.findings if not each.unless_in]
        if stage is Stage.ANY_HIT:  # where a call can end the shader
            found = [each for each in found if not isinstance(each.node, tree.Loop) or each.if_varying]
        for each in usage.findings if stage else ():
            if each.unless_in and stage and stage not in each.unless_in:
                stages = listed((stage_name(Stage(word)) for word in each.unless_in), "and")
                found.append(each._replace(message=f"'{each.message}' is only for {stages} shaders"))
        if launch in (COALESCING, THREAD):
            found += launch_findings(usage, launch)
        elif stage in _GROUPED:
            found += derivative_findings(usage, reach.entry, self._version)
        elif stage is Stage.FRAGMENT and usage.evaluations:
            found += evaluation_findings(reach, usage)
        return found

    def _placed(self, problem: Problem, frame: Frame) -> Problem:
        """A fault in an included file is shown at the call that leads there."""
        calls = []
        while frame.caller:
            frame, call = frame.caller
            calls.append((call.function.name, frame.usage.span(call)))
        if not calls:
            return problem
        home, own = (self._unit.locate(each) for each in (calls[-1][1], problem.span))
        if home and own and home.file is not own.file:
            name, span = next(each for each in calls if (at := self._unit.locate(each[1])) and at.file is home.file)
            return Problem(problem.code, f"in '{name}': {problem.message}", span, (Note("here", problem.span),))
        return replace(
            problem, notes=(Note(f"'{frame.usage.definition.function.name}' reaches it here", calls[-1][1]),)
        )


def _globals(items: list[CheckedItem]) -> Iterator[tuple[CheckedItem, Variable]]:
    return ((checked, node.variable) for checked in items for node in checked.nodes if type(node) is tree.Declare)
