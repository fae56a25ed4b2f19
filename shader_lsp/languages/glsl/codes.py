"""The diagnostic codes that only GLSL uses."""

from shader_lsp.source.problems import Code, Severity

INVALID_VERSION = Code("invalid-version", "The `#version` line is misplaced, or names no known version.")
UNKNOWN_EXTENSION = Code(
    "unknown-extension",
    "shader-lsp does not know the extension, so it keeps quiet about unknown names after it.",
    Severity.WARNING,
)
UNAVAILABLE_FEATURE = Code(
    "unavailable-feature", "The construct needs another version, target or extension.", needs_full_context=True
)
UNKNOWN_LAYOUT_QUALIFIER = Code(
    "unknown-layout-qualifier", "A name in `layout(...)` is not a layout qualifier.", needs_full_context=True
)
INVALID_QUALIFIER = Code("invalid-qualifier", "A qualifier is repeated, lacks its value, or cannot stand here.")
MISSING_PRECISION = Code("missing-precision", "GLSL ES needs a precision here.", needs_full_context=True)
INVALID_BLOCK = Code("invalid-block", "An interface block is malformed or misplaced.")
