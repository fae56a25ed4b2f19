"""`const T` as an argument of a user's template. Anywhere else, `const` belongs to a declaration."""

from dataclasses import dataclass

from shader_lsp.semantics.model.types import Type


@dataclass(frozen=True, slots=True)
class ConstType(Type):
    plain: Type
