"""Plans the analysis of a file that is compiled by itself: its language, variant, stage and preludes."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from shader_lsp import dialects, languages
from shader_lsp.dialects.dialect import Site
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.detection import Detection, Guess, Host, defines_function
from shader_lsp.semantics.model.options import Options, Stage
from shader_lsp.source.problems import Severity
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.translation_unit import Unit
from shader_lsp.workspace.files.names import has_version_line, is_header_name, stage_from_name, stage_from_stem
from shader_lsp.workspace.files.store import Files
from shader_lsp.workspace.planning.language_detection import (
    UnknownLanguageError,
    choose_language,
    code_of,
    dialect_of,
    foreign_dialect,
)
from shader_lsp.workspace.planning.plan import ForeignDialect, Plan, Prelude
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

    def plan(self, editor_language: str | None, trials: Trials) -> Plan:
        if (chosen := self.language(editor_language)) is None:
            raise UnknownLanguageError("neither its name nor its code tells which language it is in; set the language")
        detection, code = languages.detection_for(chosen[0]), code_of(self._file)
        draft = self._draft(*chosen, detection, code)
        plan, entry = self._with_prefix(draft, detection, code, trials), draft.options.entry or "main"
        if plan.options.stage or not defines_function(code, entry):
            return plan
        if found := detection.used_stage(lambda: trials.read(plan), entry):
            draft = _with_stage(draft, found[0], f"the code has '{found[1]}'")
        elif stage := stage_from_stem(self._file.path):
            draft = _with_stage(draft, stage, "the file's name says so")
        # What a host declares depends on the stage.
        return self._with_prefix(draft, detection, code, trials) if draft.options.stage else plan

    def _draft(self, language: str, reason: str, detection: Detection, code: str) -> Plan:
        """What the settings, the name and the directives say."""
        path, given, reasons = self._file.path, self._given, {"language": reason}
        stage, reasons["stage"] = self._stated_stage(detection, code)
        dialect, reasons["dialect"], setup = self._dialect(language, code, stage)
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
        )
        reasons = {subject: reason for subject, reason in reasons.items() if reason}
        preludes = tuple(Prelude(name, text, is_sought=text is None) for name, text in setup.preludes)
        plan = Plan(self._path, self._path, options, settings, self._settings_files, preludes, reasons=reasons)
        plan = replace(plan, foreign_dialect=None if dialect else self.foreign_dialect(language), program=self._program)
        return replace(
            plan,
            variant=variant.name or None,
            variants=variants.names_with(variant),
            variant_set=variants,
            omitted=setup.omitted,
        )

    def _dialect(self, language: str, code: str, stage: Stage | None) -> tuple[str | None, str, Setup]:
        """The one that we read the file in, why, and what its host sets up."""
        program, stated = self._program, self.settings.dialect
        own = program.setup if program else Setup()
        if (found := dialect_of(self._name, code, language, stated, program)) is None:
            return None, "", own
        name, (root, reason) = found
        setup = dialects.dialect_named(name).setup(Site(root, self._name, code, stage, program)).overridden_by(own)
        return name, self._source_of("dialect") if stated else reason or (program.reason if program else ""), setup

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

    def _with_prefix(self, plan: Plan, detection: Detection, code: str, trials: Trials) -> Plan:
        prefix = prefix_of(self._files, plan.root, code, detection, plan.settings, plan.options.stage)
        for host in prefix.hosts:
            if host.stage and not plan.options.stage:
                plan = _with_stage(plan, host.stage, "the prelude is for that stage")
            if host.lacks_includes:
                quiet = Settings(severities={"missing-include": "information"})
                plan = replace(plan, settings=quiet.overridden_by(plan.settings))
        plan = replace(plan, preludes=(*prefix.preludes, *plan.preludes), reasons={**plan.reasons, **prefix.reasons})
        return _with_guesses(plan, [guess for host in prefix.hosts for guess in host.guesses], trials)


def _settings_of(setup: Setup) -> Settings:
    notes: dict[str, Level] = dict.fromkeys(setup.harmless_codes, "information")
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


def _with_guesses(plan: Plan, guesses: list[Guess], trials: Trials) -> Plan:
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


@dataclass(slots=True)
class Prefix:
    preludes: list[Prelude] = field(default_factory=list)
    hosts: list[Host] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)


def prefix_of(
    files: Files, path: str, code: str, detection: Detection, settings: Settings, stage: Stage | None
) -> Prefix:
    prefix, names = Prefix(), list(settings.preludes or ())
    if path in names:
        del names[names.index(path) :]
    if names:
        prefix.reasons["preludes"] = "the settings say so"
    # The user's preludes may declare what a host would, or hold the version.
    code = "\n".join([*(code_of(file) for name in names if name not in HOSTS and (file := files.get(name))), code])
    if settings.preludes != () and set(names).isdisjoint(HOSTS) and (seen := detection.recognised_host(code)):
        names.insert(0, seen[0])
        prefix.reasons["preludes"] = f"'{seen[1]}' shows that the code is for {seen[0]}"
    for name in names:
        if name not in HOSTS:
            prefix.preludes.append(Prelude(name))
        elif host := detection.host(name, code, stage):
            prefix.hosts.append(host)
            prefix.preludes.append(Prelude(host.prelude.path, host.prelude.text))
    version = next((host.version for host in prefix.hosts if host.version), settings.default_version)
    if version and (line := detection.version_line(version)) and not has_version_line(code):
        prefix.preludes.insert(0, Prelude(f"<{line}>", f"{line}\n"))
        prefix.reasons["version"] = f"the file states no version, so it is read as {version}"
    return prefix
