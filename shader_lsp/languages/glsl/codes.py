"""The diagnostic codes that only GLSL uses."""

from shader_lsp.source.problems import Code, Severity

INVALID_VERSION = Code("invalid-version", "The `#version` line is misplaced, or names no known version.")
UNKNOWN_EXTENSION = Code(
    "unknown-extension",
    "shader-lsp does not know the extension, so it withholds the errors that it could explain.",
    Severity.WARNING,
    leaves_unchecked=True,
)
MISSPELT_EXTENSION = Code("misspelt-extension", "A required extension is a slip for one that exists.")
UNKNOWN_LAYOUT_QUALIFIER = Code(
    "unknown-layout-qualifier", "A name in `layout(...)` is not a layout qualifier.", needs_full_context=True
)
MISSING_PRECISION = Code("missing-precision", "GLSL ES needs a precision here.", needs_full_context=True)
INVALID_BLOCK = Code("invalid-block", "An interface block is malformed or misplaced.")
INVALID_INTERFACE = Code(
    "invalid-interface", "An input or output has a type or qualifier that its stage does not take."
)
INVALID_LOCATION = Code("invalid-location", "A `location` or `component` overlaps another, or does not suit its type.")
MISSING_LOCATION = Code(
    "missing-location", "An input or output needs a `location`, as all do in Vulkan.", needs_full_context=True
)
INVALID_BINDING = Code("invalid-binding", "A resource's `binding`, `set`, `offset` or attachment index is wrong.")
MISSING_BINDING = Code(
    "missing-binding", "A resource needs a `binding` or an attachment index.", needs_full_context=True
)
INVALID_FORMAT = Code("invalid-image-format", "An image's format is missing, or does not suit its type or its use.")
INVALID_FEEDBACK = Code("invalid-transform-feedback", "`xfb_` offsets or strides overlap, disagree or are misaligned.")
INVALID_REDECLARATION = Code(
    "invalid-redeclaration", "A built-in variable or block cannot be declared again like this."
)
INVALID_ARGUMENT = Code(
    "invalid-argument", "An argument has the right type, but a value or origin that is not allowed."
)
NOT_READABLE = Code("not-readable", "Something `writeonly` is read.")
RESOURCE_LIMIT = Code("resource-limit", "A number is above a `gl_Max...` limit, at glslang's default for that limit.")
DRIVER_LIMIT = Code(
    "driver-limit", "An atomic counter's binding is above glslang's limit; a driver may allow it.", Severity.WARNING
)
MISSING_LAYOUT = Code(
    "missing-layout", "The stage, or something that it uses, needs a `layout(...)` line.", needs_full_context=True
)
MISSING_FLAT = Code(
    "missing-flat",
    "An integer in a fragment input block is not `flat`; glslang allows it, drivers may not.",
    Severity.WARNING,
)
MISSING_MAIN = Code(
    "missing-main", "An OpenGL shader has no `main`, so it must be linked with a file that has one.", Severity.WARNING
)
ES100_LIMIT = Code(
    "es100-limit", "A loop or index goes beyond what GLSL ES 100 guarantees; WebGL 1 rejects it.", Severity.WARNING
)
DOUBLE_UNDERSCORE = Code(
    "double-underscore", "A name holds `__`, so a compiler may have a use of its own for it.", Severity.WARNING
)
UNLINKED_FUNCTION = Code(
    "unlinked-function",
    "A function that an OpenGL shader calls has no body. Turn this off if the host links a file that has it.",
    needs_full_context=True,
)
