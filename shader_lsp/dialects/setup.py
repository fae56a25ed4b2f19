"""What a host does when it compiles a shader."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Flag, auto
from typing import Any, NamedTuple

from shader_lsp.semantics.model.options import Overlay, Stage, Target
from shader_lsp.syntax.preprocessing.hooks import HostPreprocessor


class Guess(NamedTuple):
    """If a line with `name` has an error, defining the macro may be what the host's own settings would have done."""

    name: str
    macro: str
    value: str


class Omitted(Flag):
    """What the host may put in or around a shader that we do not know of, beyond what its holes show."""

    NOTHING = 0
    FEW_NAMES = auto()  # it is likely whole, so a name that is close to a declared one is still a slip
    DECLARATIONS = auto()
    MEMBERS = auto()  # of a struct or a block
    FUNCTION = auto()  # the one whose statements these are
    ANYTHING = auto()  # it is no run of declarations or of statements


@dataclass(frozen=True, slots=True)
class Setup:
    """The user's settings win over it, but for a program's own stage and entry point."""

    target: Target | None = None
    stage: Stage | None = None
    entry: str | None = None
    defines: Mapping[str, str] = field(default_factory=dict)
    include_dirs: tuple[str, ...] = ()
    virtual_paths: Mapping[str, str] = field(default_factory=dict)
    switches: Mapping[str, str | int | bool] = field(default_factory=dict)  # by the settings' names
    default_version: str | None = None
    # What it puts before the shader. Each is a path and our own text, or a name that is sought as an include and None.
    preludes: tuple[tuple[str, str | None], ...] = ()
    preprocessor: HostPreprocessor | None = None
    harmless_codes: tuple[str, ...] = ()  # diagnostics that are only notes here
    silent_codes: tuple[str, ...] = ()  # those that do not apply
    guesses: tuple[Guess, ...] = ()
    overlay: Overlay | None = None
    omitted: Omitted = Omitted.NOTHING

    def overridden_by(self, other: "Setup") -> "Setup":
        """Tables and lists add up."""
        changes: dict[str, Any] = {}
        for name in (each.name for each in fields(self)):
            ours, theirs = getattr(self, name), getattr(other, name)
            if isinstance(ours, Mapping):
                changes[name] = {**ours, **theirs}
            else:
                changes[name] = ours + theirs if isinstance(ours, tuple) else theirs or ours
        return replace(self, **changes)
