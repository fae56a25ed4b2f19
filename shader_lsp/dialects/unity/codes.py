"""The diagnostic codes of Unity's shaders."""

from shader_lsp.source.problems import Code, Coverage, Diagnostic, Edit, Related, Severity
from shader_lsp.source.text import Location

ABSENT_UNITY_FILES = Code(
    "absent-unity-files",
    "Unity's built-in includes, or a package, are not on this machine.",
    Severity.INFORMATION,
    leaves_unchecked=True,
)
PROPERTY_TYPE_MISMATCH = Code(
    "property-type-mismatch", "A ShaderLab property and its variable differ in type.", Severity.WARNING
)
MATERIAL_BUFFER_MISMATCH = Code(
    "material-buffer-mismatch",
    "Two passes differ in `UnityPerMaterial`, which stops the SRP Batcher.",
    Severity.WARNING,
)
DUPLICATE_PROPERTY = Code("duplicate-property", "Two ShaderLab properties have one name.", Severity.WARNING)
UNKNOWN_PROPERTY = Code(
    "unknown-property", "A name in ShaderLab's brackets is a slip for a property.", Severity.WARNING
)
RENAMED_BUILT_IN = Code("renamed-built-in", "A variable of Unity has its name from before 5.4.", Severity.WARNING)
UNKNOWN_TAG = Code("unknown-tag", "A ShaderLab tag is misspelt, or names no queue.", Severity.WARNING)
INVALID_PRAGMA = Code("invalid-pragma", "One of Unity's pragmas is misspelt, incomplete or missing.", Severity.WARNING)

ALL = tuple(each for each in tuple(globals().values()) if isinstance(each, Code))


def diagnostic(code: Code, place: Location, message: str, *related: Related, fix: Edit | None = None) -> Diagnostic:
    coverage = Coverage.PARTLY if code.leaves_unchecked else Coverage.FULLY
    return Diagnostic(code.name, code.severity, message, place, related, fix, coverage=coverage)
