"""What a dialect can change in GLSL's rules."""

from dataclasses import dataclass

from shader_lsp.semantics.model.options import Options, Overlay


@dataclass(frozen=True)
class GlslOverlay(Overlay):
    assigns_slots: bool = False  # the host's compiler numbers the locations and bindings that are not stated


def assigns_slots(options: Options) -> bool:
    return isinstance(options.overlay, GlslOverlay) and options.overlay.assigns_slots
