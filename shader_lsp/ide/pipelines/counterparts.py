"""Finds the variant of another stage that the host would use together with a shader's own."""

from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.planning.variants import Configuration
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace


def _configuration(plan: Plan) -> Configuration:
    return plan.variant_set.pick(plan.variant) or plan.variant_set.first


class Counterparts:
    """Those of one file. It is planned once, however many variants ask."""

    def __init__(self, workspace: Workspace, path: str, given: Settings) -> None:
        self._workspace, self._given = workspace, given
        self._by_stage: dict[tuple[object, ...], dict[str, tuple[Plan, Configuration]]] = {}  # and then by base
        for plan in workspace.plans_of(path, given):
            other, key = _configuration(plan), (plan.root, plan.options.stage, plan.options.entry)
            self._by_stage.setdefault(key, {}).setdefault(other.base, (plan, other))

    def going_with(self, plan: Plan) -> list[Plan]:
        """For each stage but the plan's own. A stage that is never built with the plan's macros is left out."""
        own, own_key = _configuration(plan), (plan.root, plan.options.stage, plan.options.entry)
        found = (self._fitting(by_base, own) for key, by_base in self._by_stage.items() if key != own_key)
        return list(filter(None, found))

    def _fitting(self, by_base: dict[str, tuple[Plan, Configuration]], own: Configuration) -> Plan | None:
        for plan, first in [by_base[own.base]] if own.base in by_base else by_base.values():
            variants = plan.variant_set
            other = next((each for each in variants.at(first.base, own.macros) if each.group == first.group), first)
            if all(own.macros.get(name, value) == value for name, value in other.macros.items()):
                return self._workspace.variant_plan(plan, other.name, self._given) if other.name else plan
        return None
