"""The diagnostic codes for a file's context, and for stages that belong together."""

from shader_lsp.source.problems import Code, Severity

INVALID_SETTING = Code("invalid-setting", "A settings file is malformed, or has a wrong key or value.")
UNSUPPORTED_DIALECT = Code(
    "unsupported-dialect", "The file is in a dialect that shader-lsp does not check yet.", Severity.INFORMATION
)
GUESSED_INCLUDE = Code(
    "guessed-include", "An included file was found only by searching the workspace.", Severity.INFORMATION
)
AMBIGUOUS_INCLUDE = Code(
    "ambiguous-include", "That search found several files of the name, and took the nearest.", Severity.WARNING
)
SAMPLED_VARIANTS = Code(
    "sampled-variants",
    "A shader has too many variants to check them all, so every pair of values was checked.",
    Severity.INFORMATION,
)
UNREACHED_BRANCH = Code(
    "unreached-branch", "`check --all-branches` could not check this `#if` branch.", Severity.INFORMATION
)
UNFED_INPUT = Code("unfed-input", "No output of the stage before feeds this input.", Severity.WARNING)
INTERFACE_MISMATCH = Code(
    "interface-mismatch", "An output and the input that it feeds differ in type or location.", Severity.WARNING
)
RESOURCE_MISMATCH = Code(
    "resource-mismatch", "Two stages declare one binding, block or uniform differently.", Severity.WARNING
)
HOST_LAYOUT_MISMATCH = Code(
    "host-layout-mismatch", "A struct in a shared header lies differently in C++ and in a buffer.", Severity.WARNING
)
HOST_BOOL_SIZE = Code(
    "host-bool-size", "A `bool` in a shared header has 4 bytes in a buffer, and 1 in C++.", Severity.INFORMATION
)
COPY_MISMATCH = Code(
    "copy-mismatch", "Shaders that share a buffer declare its struct with different layouts.", Severity.WARNING
)
