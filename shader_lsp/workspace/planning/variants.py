"""A file's variants: those named in the settings or a build list, times its axes, times the stages behind macros."""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from math import prod
from typing import Any, NamedTuple

from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.workspace.settings.builds.build_list import Build
from shader_lsp.workspace.settings.combinations import combinations, is_sampled
from shader_lsp.workspace.settings.model import Settings, Variant

Macros = Mapping[str, str | None]  # None is undefined
Axes = Mapping[str, tuple[str | None, ...]]

_KEPT = 32


@dataclass(frozen=True, slots=True)
class Configuration:
    """One variant."""

    name: str = ""
    settings: Settings = field(default_factory=Settings)
    base: str = ""  # the named variant that it comes from
    group: str = ""  # what sets it apart besides macros: the named variant, or a build's entry point; and the stage
    macros: Macros = field(default_factory=dict)  # those of the axes, and of a build

    @property
    def stage(self) -> Stage | None:
        return self.settings.stage

    @property
    def target(self) -> Target | None:
        return self.settings.target

    def is_named(self, wanted: str | None) -> bool:
        return not wanted or bool(variants_named((self.name,), wanted))


class Variants:
    """A file with no variants has one, whose name is empty. `stage` is the one that the file is known to be."""

    def __init__(
        self, settings: Settings, stage: Stage | None, stage_macros: Mapping[Stage, str], builds: Sequence[Build]
    ) -> None:
        self._settings, self._stage, self._stage_macros = settings, stage, stage_macros
        named = [Configuration(name, each.settings, name, name) for name, each in (settings.variants or {}).items()]
        self._bases = {each.base: each for each in named or _from_builds(builds, settings) or [Configuration()]}
        self._axes = settings.all_axes()
        stated = [each.settings.defines for each in self._bases.values()]
        self._stated = dict.fromkeys(name for defines in stated for name in defines)
        self.varying_macros = (*self._axes, *(self._stated if len(stated) > 1 else ()))
        self.build_list = builds[0].list_name if builds else None
        self.is_build_sampled = any(each.is_sample for each in builds)
        self._by_name = {each.name: each for base in self._bases for each in self.over(base, self.axes_of(base))}
        self.names = tuple(self._by_name)

    def bases_named(self, wanted: str | None) -> list[str]:
        """Those that have a variant of that name."""
        return list(dict.fromkeys(each.base for each in self._named(wanted)) if wanted else self._bases)

    def axes_of(self, base: str, wanted: str | None = None) -> Axes:
        """A macro that a named variant or a build defines does not vary in it, nor one that the name gives a value."""
        fixed, parts, name_part = (
            self._bases[base].settings.defines,
            (wanted or "").split("+"),
            self._settings.name_part,
        )
        return {
            name: (tuple(each for each in values if name_part(name, each) in parts) if wanted else ()) or values
            for name, values in self._axes.items()
            if name not in fixed
        }

    def over(self, base: str, axes: Axes) -> Iterator[Configuration]:
        """The combinations of some of the axes. The others have their first value."""
        for row in combinations(tuple(map(len, axes.values()))):
            yield from self.at(base, {name: axes[name][index] for name, index in zip(axes, row, strict=True)})

    def at(self, base: str, chosen: Macros) -> Iterator[Configuration]:
        """For each stage."""
        start, stage_macros = self._bases[base], self._stage_macros
        values = {name: chosen.get(name, each[0]) for name, each in self.axes_of(base).items()}
        own = start.settings.overridden_by(settings_for(values)) if values else start.settings
        parts = [start.name, *(self._settings.name_part(*each) for each in values.items())]
        defined = self._settings.overridden_by(own).defines if stage_macros else {}
        selected = next((each for each, macro in stage_macros.items() if macro in defined), None)
        known = own.stage or self._stage or selected
        for each in [known] if known or not stage_macros else stage_macros:
            macro = stage_macros.get(each) if each and not selected else None
            stage = own.stage or (None if self._stage else each)
            settings = replace(own, stage=stage, defines={**own.defines, macro: "1"} if macro else own.defines)
            last = None if known else each
            name, group = _joined([*parts, last]), _joined([start.group, last])
            yield Configuration(name, settings, base, group, {**start.macros, **values})

    def pick(self, wanted: str | None) -> Configuration | None:
        """The first with that name, or those parts in its name. It need not be among those that cover the pairs."""
        if not wanted or wanted in self._by_name:
            return self._by_name[wanted] if wanted else None
        # A macro that has been given a value since has left the names.
        fixed = {*self._settings.defines, *self._settings.undefines}.difference(self._axes)
        rest = _joined(each for each in wanted.split("+") if each.removeprefix("no-").partition("=")[0] not in fixed)
        return next((each for name in (wanted, rest) if name for each in self._named(name)), None)

    def _named(self, wanted: str) -> Iterator[Configuration]:
        for base in self._bases:
            first = {name: each[0] for name, each in self.axes_of(base, wanted).items()}
            yield from (each for each in self.at(base, first) if each.is_named(wanted))

    @property
    def first(self) -> Configuration:
        return self._by_name[self.names[0]]

    def left_undefined(self, settings: Settings) -> tuple[str, ...]:
        """The macros that the settings of one variant lack on purpose, as opposed to those that nobody mentions."""
        return tuple(
            name for name in dict.fromkeys((*settings.undefines, *self._stated)) if name not in settings.defines
        )

    def names_with(self, active: Configuration) -> tuple[str, ...]:
        if not active.name:
            return ()
        return self.names if active.name in self._by_name else (*self.names, active.name)


def count_of(axes: Axes) -> int:
    return prod(map(len, axes.values()))


def are_sampled(axes: Axes) -> bool:
    return is_sampled([len(each) for each in axes.values()])


def settings_for(macros: Macros) -> Settings:
    defines = {name: value for name, value in macros.items() if value is not None}
    return Settings(defines=defines, undefines=tuple(name for name in macros if name not in defines))


def described_macros(macros: Macros, valued: Collection[str] = ()) -> list[str]:
    """`HDR defined`, `TAPS=9`. Of the `valued` ones, a 1 is shown too."""
    words = {None: " undefined", "1": " defined"}
    return [
        name + (f"={value}" if value is not None and (value != "1" or name in valued) else words[value])
        for name, value in macros.items()
    ]


class _Known(NamedTuple):
    owners: object  # of the identities in its key, which so stay theirs
    variants: Variants


_known: OrderedDict[object, _Known] = OrderedDict()


def variants_of(
    settings: Settings,
    stage: Stage | None,
    stage_macros: Mapping[Stage, str],
    builds: Sequence[Build] = (),
    given: Settings | None = None,
) -> Variants:
    """Remembered, as each variant is planned by itself and there may be thousands. `given` rules some builds out."""
    pins = {**dict.fromkeys(given.undefines), **given.defines} if given and builds else {}
    rest = repr(replace(settings, variants=None, variant=None, includer=None))
    key = id(settings.variants), id(builds), rest, stage, tuple(stage_macros.items()), tuple(pins.items())
    if (known := _known.pop(key, None)) is None:
        fitting = _fitting(builds, settings, pins) if settings.variants is None else ()
        known = _Known((settings.variants, builds), Variants(settings, stage, stage_macros, fitting))
    _known[key] = known
    if len(_known) > _KEPT:
        _known.popitem(last=False)
    return known.variants


def _fitting(builds: Sequence[Build], settings: Settings, pins: Macros) -> list[Build]:
    """Those for the stage and entry point that the user asks for; and with the user's macros, if any has them."""
    found = [
        each
        for each in builds
        if all(getattr(settings, name) in (None, getattr(each.settings, name)) for name in ("stage", "entry"))
    ]
    agreeing = [
        each for each in found if all(each.settings.defines.get(name, value) == value for name, value in pins.items())
    ]
    return agreeing or found


def _from_builds(builds: Sequence[Build], user: Settings) -> list[Configuration]:
    """Each is named for what sets it apart. What the user has set wins, macros aside."""
    single = (each.name for each in fields(Settings) if each.default is None and each.name not in ("stage", "entry"))
    overruled: dict[str, Any] = {name: None for name in single if getattr(user, name) is not None}
    distinct = list({repr(each): each for each in (replace(b.settings, **overruled) for b in builds)}.values())
    telling: list[str] = []
    for name in ("entry", "stage", "target"):
        if _kinds(distinct, [*telling, name]) > _kinds(distinct, telling):
            telling.append(name)
    groups: dict[str, list[Settings]] = defaultdict(list)
    for each in distinct:
        groups[_joined(getattr(each, name) for name in telling)].append(each)
    found, uses = [], Counter[str]()
    for group, members in groups.items():
        macros = dict.fromkeys(name for each in members for name in each.defines)
        varying = [name for name in macros if len({each.defines.get(name) for each in members}) > 1]
        for each in members:
            name = _joined([group, *(each.name_part(macro, each.defines.get(macro)) for macro in varying)])
            uses[name] += 1
            if uses[name] > 1 or (not name and len(distinct) > 1):  # they differ in another option
                name = _joined([name, f"command{uses[name]}"])
            found.append(Configuration(name, each, name, group, {macro: each.defines.get(macro) for macro in macros}))
    return found


def _kinds(builds: Sequence[Settings], names: Sequence[str]) -> int:
    return len({tuple(getattr(each, name) for name in names) for each in builds})


def _joined(parts: Iterable[str | None]) -> str:
    return "+".join(filter(None, parts))


def with_option(settings: Settings, wanted: str | None) -> Settings:
    """A dialect's options are too many to check them all, so `A=1` or `A=1+B=2` is a variant only once it is picked."""
    parts = (each.partition("=") for each in (wanted or "").split("+"))
    defines = {name: value for name, _, value in parts if name.isidentifier() and value and name not in settings.axes}
    name = _joined(f"{macro}={value}" for macro, value in defines.items())
    return replace(settings, variants={name: Variant(defines), **(settings.variants or {})}) if defines else settings


def variants_named(names: tuple[str, ...], wanted: str | None) -> list[str]:
    """`low` names `low+vert` and `low+HDR+frag` too. One with just that name comes first."""
    parts = set(wanted.split("+")) if wanted else None
    found = [name for name in names if parts and parts.issubset(name.split("+"))]
    return sorted(found, key=lambda name: name != wanted)


def without_stage(name: str | None) -> str:
    """`low` for `low+vert`, and nothing for `vert`."""
    first, _, last = (name or "").rpartition("+")
    return first if last in tuple(Stage) else name or ""


NO_VARIANTS = Variants(Settings(), None, {}, ())
