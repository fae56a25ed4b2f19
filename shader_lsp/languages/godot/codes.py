"""Diagnostic codes of Godot's own."""

from shader_lsp.source.problems import Code

INVALID_SHADER_TYPE = Code(
    "invalid-shader-type", "`shader_type` is missing, repeated, unknown or not first.", needs_full_context=True
)
INVALID_MODE = Code("invalid-mode", "A render or stencil mode is unknown, repeated, or conflicts with another.")
INVALID_HINT = Code("invalid-hint", "A uniform's hint is unknown, does not fit its type, or conflicts with another.")
INVALID_VARYING = Code("invalid-varying", "A varying is declared or written where Godot does not allow it.")
GODOT3_NAME = Code("godot3-name", "A name of Godot 3 that Godot 4 has replaced.", needs_full_context=True)
