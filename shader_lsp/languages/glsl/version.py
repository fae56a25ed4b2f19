"""The GLSL version, profile and extensions in force, and the gates that say which versions have a feature."""

from collections.abc import Mapping
from typing import NamedTuple

from shader_lsp.semantics.model.options import Stage, Target

DESKTOP_VERSIONS = (110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460)
ES_VERSIONS = (100, 300, 310, 320)
TARGET_IS_GUESSED = "target_is_guessed"  # a switch in the options: OpenGL, only because nothing implied Vulkan


class LanguageVersion(NamedTuple):
    """What the `#version` and `#extension` lines have said so far."""

    number: int = 460
    profile: str = "compatibility"  # or "core", "es"
    extensions: frozenset[str] = frozenset()  # the enabled ones, with those that they imply
    is_declared: bool = False  # False with no `#version` line: the host probably adds one, so we accept any
    # What a file with no `#version` has declared so far.
    has_precision: bool = False
    has_varyings: bool = False  # by `varying` or `attribute`

    @property
    def looks_like_webgl(self) -> bool:
        """Its host may read it as ES 100 or as ES 300, so only what both forbid is an error."""
        return self.has_precision and self.has_varyings

    @property
    def is_es(self) -> bool:
        return self.profile == "es"

    def since(self, desktop: int | None, es: int | None, *extensions: str) -> bool:
        """Whether something that came with these versions (None: never), or with one of the extensions, is here."""
        first = es if self.is_es else desktop
        return (first is not None and self.number >= first) or not self.extensions.isdisjoint(extensions)


UNDECLARED = LanguageVersion()


class Gate(NamedTuple):
    """The tags of a table row that say where it exists. docs/adding-rules.md describes them."""

    desktop: int | None
    es: int | None
    extensions: tuple[str, ...]
    removed_in_core: int | None
    removed_in_es: int | None
    stages: frozenset[Stage] | None
    target: Target | None

    @staticmethod
    def of(tags: Mapping[str, str]) -> "Gate":
        def version(name: str) -> int | None:
            return int(tags[name]) if tags.get(name, "none") != "none" else None

        is_everywhere = not any(name in tags for name in ("gl", "es", "ext"))
        return Gate(
            desktop=DESKTOP_VERSIONS[0] if is_everywhere else version("gl"),
            es=ES_VERSIONS[0] if is_everywhere else version("es"),
            extensions=tuple(f"GL_{name}" for name in tags["ext"].split("|")) if "ext" in tags else (),
            removed_in_core=version("gl_until"),
            removed_in_es=version("es_until"),
            stages=frozenset(map(Stage, tags["stage"].split("|"))) if "stage" in tags else None,
            target=Target(tags["target"]) if "target" in tags else None,
        )

    def admits_version(self, version: LanguageVersion) -> bool:
        if not version.is_declared:
            return self.desktop is not None or self.es is not None or version.since(None, None, *self.extensions)
        removed = self.removed_in_es if version.is_es else self.removed_in_core
        if removed is not None and version.number >= removed and version.profile != "compatibility":
            return False
        return version.since(self.desktop, self.es, *self.extensions)

    def admits_stage(self, stage: Stage | None) -> bool:
        return stage is None or self.stages is None or stage in self.stages

    def admits_target(self, target: Target | None) -> bool:
        return target is None or self.target is None or target is self.target

    def admits(self, version: LanguageVersion, stage: Stage | None, target: Target | None) -> bool:
        return self.admits_version(version) and self.admits_stage(stage) and self.admits_target(target)
