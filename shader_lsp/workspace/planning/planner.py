"""Plans the analysis of a file that is compiled by itself: its language, variant, stage and preludes."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, NamedTuple

from shader_lsp import dialects, languages
from shader_lsp.dialects.dialect import Site
from shader_lsp.dialects.setup import Guess, Setup
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.detection import Detection, defines_function
from shader_lsp.semantics.model.options import Options, Overlay, Stage
from shader_lsp.source.problems import Severity
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.translation_unit import Unit
from shader_lsp.workspace.files.names import is_header_name, stage_from_name, stage_from_stem
from shader_lsp.workspace.files.store import Files
from shader_lsp.workspace.planning.language_detection import (
    UnknownLanguageError,
    choose_language,
    code_of,
    dialect_of,
    dialect_of_prelude,
    foreign_dialect,
)
from shader_lsp.workspace.planning.plan import ForeignDialect, Plan
from shader_lsp.workspace.planning.preludes import preludes_for
from shader_lsp.workspace.planning.variants import variants_of, with_option
from shader_lsp.workspace.settings.model import HOSTS, Level, Settings
from shader_lsp.workspace.settings.projects import SettingsFiles


class Trials(NamedTuple):
    """They run a draft of the plan, where only the parsed or checked code can settle something."""

    read: Callable[[Plan], Unit]
    analyze: Callable[[Plan], Analysis | None]


class Planner:
    """For one file. The editor's settings yield to shader-lsp.toml, that to the variant, and that to what is given."""

    def __init__(
        self, file: SourceFile, files: Files, settings_files: SettingsFiles, defaults: Settings, given: Settings
    ) -> None:
        # A link's own name tells its language and stage, whatever the file behind it is called.
        name = files.spelling(file.path)
        self._path = file.path
        self._name = name
        self._program = part.program if (part := files.programs.part(file.path)) else None
        self._file = file if name == file.path or part else SourceFile(name, file.text)
        if part:
            own = part.program.setup
            given = given.overridden_by(Settings(stage=own.stage, entry=own.entry))
        self._files = files
        self._settings_files = settings_files
        self._given = given
        project = settings_files.project
        self._stored = project.settings_for(name) if project else Settings()
        self._base = defaults.overridden_by(self._stored)
        self.settings = self._base.overridden_by(given)
        self.builds = settings_files.builds_of(file.path)

    def language(self, editor_language: str | None) -> tuple[str, str] | None:
        if self._program:
            return self._program.language, self._program.reason
        if self.settings.language:
            return self.settings.language, self._source_of("language")
        return choose_language(self._file, editor_language)

    def foreign_dialect(self, language: str) -> ForeignDialect | None:
        """The dialect that the file is in, if it is one that we do not read."""
        if self.settings.dialect:
            return None
        heeds_name = not self.settings.language
        if (found := foreign_dialect(self._file, language, heeds_name=heeds_name)) or not heeds_name:
            return found
        name = languages.detection_for(language).foreign_project(self._file.path, self._files.get)
        return ForeignDialect(name) if name else None

    def overlay(self, language: str) -> Overlay | None:
        """What the file's dialect changes in the language, without the cost of a whole plan."""
        return self._dialect(language, code_of(self._file), None)[2].overlay

    def plan(self, editor_language: str | None, trials: Trials) -> Plan:
        if (chosen := self.language(editor_language)) is None:
            raise UnknownLanguageError("neither its name nor its code tells which language it is in; set the language")
        detection, code = languages.detection_for(chosen[0]), code_of(self._file)
        plan, guesses = self._draft(*chosen, detection, code)
        entry = plan.options.entry or "main"
        if not plan.options.stage and defines_function(code, entry):
            used, named = detection.used_stage(lambda: trials.read(plan), entry), stage_from_stem(self._file.path)
            found = (used[0], f"the code has '{used[1]}'") if used else named and (named, "the file's name says so")
            if found and plan.options.dialect:  # what a host declares depends on the stage
                plan, guesses = self._draft(*chosen, detection, code, found)
            elif found:
                plan = _with_stage(plan, *found)
        return _with_guesses(plan, guesses, trials)

    def _draft(
        self, language: str, reason: str, detection: Detection, code: str, found: tuple[Stage, str] | None = None
    ) -> tuple[Plan, Sequence[Guess]]:
        """What the settings, the name and the directives say."""
        path, given, reasons = self._file.path, self._given, {"language": reason}
        stage, reasons["stage"] = found or self._stated_stage(detection, code)
        names = self._prelude_names()
        # The user's preludes may declare what a host would, or hold the version.
        before = (code_of(file) for name in names if name not in HOSTS and (file := self._files.get(name)))
        whole = "\n".join([*before, code])
        dialect, reasons["dialect"], setup = self._dialect(language, whole, stage)
        if setup.stage and not stage:
            stage, reasons["stage"] = setup.stage, "the dialect's host uses it"
        hosts = Settings(virtual_paths=detection.virtual_paths(path, os.path.isfile)).overridden_by(_settings_of(setup))
        base = hosts.overridden_by(self._settings_files.borrowed_settings(language)).overridden_by(self._base)
        base = with_option(base, self.settings.variant) if dialect else base
        stage_macros = {} if stage_from_name(path) or setup.stage else detection.stage_macros(code)
        variants = variants_of(base.overridden_by(given), stage, stage_macros, self.builds, given)
        wanted = variants.pick(self.settings.variant)
        variant = wanted or variants.first
        settings = base.overridden_by(variant.settings).overridden_by(given)
        settings = replace(settings, undefines=variants.left_undefined(settings))
        origin = f"{variants.build_list} says so" if variants.build_list else ""
        if variant.name:
            reasons["variant"] = self._source_of("variant") if wanted else "it is the first"
        if origin and variant.settings.entry:
            reasons["entry"] = origin
        if variant.stage and not given.stage:
            stage, reasons["stage"] = settings.stage, origin or "the variant's settings or macros say so"
        if settings.target and not (self.settings.target or variant.target):
            reasons["target"] = "the dialect's host uses it"
        elif settings.target:
            is_variants = variant.target and not given.target
            reasons["target"] = (origin or "the variant says so") if is_variants else self._source_of("target")
        entry = given.entry if is_header_name(path) else settings.entry  # a project's is not meant for its headers
        defines, switches = tuple(settings.defines.items()), settings.switches()
        options = Options(
            language,
            stage,
            settings.target,
            entry,
            defines,
            switches,
            dialect,
            setup.preprocessor,
            overlay=setup.overlay,
            undefined=settings.undefines,
        )
        preludes = preludes_for(setup, settings, names, whole, detection, reasons)
        reasons = {subject: reason for subject, reason in reasons.items() if reason}
        plan = Plan(self._path, self._path, options, settings, self._settings_files, preludes, reasons=reasons)
        plan = replace(plan, foreign_dialect=None if dialect else self.foreign_dialect(language), program=self._program)
        plan = replace(
            plan,
            variant=variant.name or None,
            variants=variants.names_with(variant),
            variant_set=variants,
            omitted=setup.omitted,
        )
        return plan, setup.guesses

    def _prelude_names(self) -> list[str]:
        """A file that is itself a prelude gets only those before it."""
        return list(takewhile(self._path.__ne__, self.settings.preludes or ()))

    def _dialect(self, language: str, code: str, stage: Stage | None) -> tuple[str | None, str, Setup]:
        """The one that we read the file in, why, and what its host sets up."""
        program, preludes = self._program, self.settings.preludes
        stated = dialect_of_prelude(self._prelude_names()) or self.settings.dialect
        own = program.setup if program else Setup()
        site = Site("", self._name, code, stage, program, self._file.text, preludes, is_stated=bool(stated))
        if (found := dialect_of(site, language, stated)) is None:
            return None, "", own
        name, (root, reason) = found
        setup = dialects.dialect_named(name).setup(site._replace(root=root)).overridden_by(own)
        if stated:
            reason = self._source_of("dialect" if stated == self.settings.dialect else "preludes")
        return name, reason or (program.reason if program else ""), setup

    def _source_of(self, name: str) -> str:
        sources = {"you chose it": self._given, "shader-lsp.toml says so": self._stored}
        return next((why for why, each in sources.items() if getattr(each, name)), "the editor's settings say so")

    def _stated_stage(self, detection: Detection, code: str) -> tuple[Stage | None, str]:
        if self._program and self._program.setup.stage:
            return self._program.setup.stage, self._program.reason
        if self.settings.stage:
            return self.settings.stage, self._source_of("stage")
        if stage := detection.stated_stage(code):
            return stage, "a '#pragma' says so"
        if stage := stage_from_name(self._file.path):
            return stage, "the file's name says so"
        return None, "nothing decides it, so what any stage allows is accepted"


def _settings_of(setup: Setup) -> Settings:
    notes: dict[str, Level] = dict.fromkeys(setup.harmless_codes, "information")
    notes |= dict.fromkeys(setup.silent_codes, "off")
    switches: dict[str, Any] = dict(setup.switches)
    return Settings(
        target=setup.target,
        entry=setup.entry,
        include_dirs=setup.include_dirs,
        virtual_paths=setup.virtual_paths,
        defines=setup.defines,
        default_version=setup.default_version,
        severities=notes,
        **switches,
    )


def _with_stage(plan: Plan, stage: Stage, reason: str) -> Plan:
    return replace(plan, options=replace(plan.options, stage=stage), reasons={**plan.reasons, "stage": reason})


def _with_guesses(plan: Plan, guesses: Sequence[Guess], trials: Trials) -> Plan:
    """Keeps each guess that leaves fewer errors."""

    def errors_under(draft: Plan) -> list[str]:
        found = analysis.diagnostics if (analysis := trials.analyze(draft)) else []
        places = (each.location for each in found if each.severity is Severity.ERROR)
        return [place.file.line_text(place.line) for place in places]

    errors = errors_under(plan) if guesses else []
    for name, macro, value in guesses:
        defines = plan.options.defines
        if macro not in dict(defines) and any(name in text for text in errors):
            draft = replace(plan, options=replace(plan.options, defines=(*defines, (macro, value))))
            if len(remaining := errors_under(draft)) < len(errors):
                plan, errors = draft, remaining
    return plan
