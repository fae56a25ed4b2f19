"""Initial values that never reach their globals."""

from collections.abc import Mapping

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.source.problems import Fix
from shader_lsp.syntax.nodes import ABSENT, Node


def check_global(context: Context, words: Mapping[str, Node], declarators: list[Node]) -> None:
    """For a declaration of data that is neither `static` nor a specialization constant."""
    const = words.get("const")
    if context.version.compiler and "groupshared" not in words:  # an effect keeps the values
        return
    are_plain = all(each.initializer is not ABSENT and each.annotations is ABSENT for each in declarators)
    for declarator in declarators:
        name = declarator.name
        if declarator.initializer is ABSENT or not name.text:
            continue
        if "groupshared" in words:
            message = f"groupshared memory starts undefined, so the value of '{name.text}' is dropped"
            context.report(hlsl_codes.IGNORED_INITIALIZER, name, message)
        elif const and words.keys().isdisjoint(("uniform", "extern", "shared")) and declarator.annotations is ABSENT:
            message = f"without 'static', '{name.text}' is a uniform that the host sets, and its value is dropped"
            fix = Fix("Make it 'static const'", context.span(const), "const", "static const") if are_plain else None
            context.report(hlsl_codes.IGNORED_INITIALIZER, name, message, fix=fix)
        elif context.version.is_target_known:
            message = f"'{name.text}' is a uniform that the host sets, and its value is dropped; 'static' would keep it"
            context.report(hlsl_codes.IGNORED_INITIALIZER, name, message)
        else:
            note_default(context, name)


def note_default(context: Context, name: Node) -> None:
    """Only a hint, as engines that use FXC read such values from the compiled shader."""
    if not context.version.compiler:
        message = f"'{name.text}' is a uniform that the host sets; DXC drops its value"
        context.report(hlsl_codes.UNIFORM_DEFAULT, name, message)
