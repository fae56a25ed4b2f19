"""The diagnostic codes that only HLSL uses."""

from shader_lsp.source.problems import Code, Severity

INVALID_ATTRIBUTE = Code("invalid-attribute", "An attribute has the wrong arguments.")
INVALID_SEMANTIC = Code("invalid-semantic", "A semantic is missing, repeated, unknown or misplaced.")
INVALID_REGISTER = Code("invalid-register", "A `register` or `packoffset` is malformed or does not suit its variable.")
INVALID_BIT_FIELD = Code("invalid-bit-field", "A bit-field is not an integer, or does not fit its type.")
INVALID_CAST = Code("invalid-cast", "The value cannot be cast to the type.")
INVALID_TEMPLATE = Code("invalid-template", "A template is malformed, or is given the wrong arguments.")
INVALID_DECLARATION = Code("invalid-declaration", "HLSL does not allow this declaration here.")
FAILED_ASSERTION = Code("failed-assertion", "The condition of a static assertion is false.")
OVERLAPPING_REGISTERS = Code("overlapping-registers", "Two resources that an entry point uses share a register.")
TOO_LARGE = Code("too-large", "A buffer, an element, groupshared memory or a stage's data passes Direct3D's limit.")
INVALID_RESOURCE_USE = Code(
    "invalid-resource-use", "A resource is chosen, assigned or accessed in a way that DXC refuses."
)
INVALID_ARGUMENT = Code("invalid-argument", "An intrinsic cannot take this value.")
INVALID_LOOP = Code("invalid-loop", "A loop never ends, or cannot be unrolled.")
INCOMPLETE_POSITION = Code("incomplete-position", "A component of `SV_Position` is never written.")
INVALID_PAYLOAD_ACCESS = Code(
    "invalid-payload-access", "The `read` and `write` qualifiers of a ray payload are missing or do not fit."
)
INVALID_ROOT_SIGNATURE = Code("invalid-root-signature", "A root signature is malformed, or contradicts itself.")
UNBOUND_RESOURCE = Code("unbound-resource", "An entry point uses a resource that its root signature does not give it.")
INVALID_STATE = Code(
    "invalid-state", "A pass or an object of an effect has no such state, or it cannot take the value."
)

IMPLICIT_TRUNCATION = Code("implicit-truncation", "Components are dropped without a cast.", Severity.WARNING)
IMPLICIT_PADDING = Code("implicit-padding", "A vector is assigned to a longer one, and filled up.", Severity.WARNING)
IGNORED_ATTRIBUTE = Code("ignored-attribute", "An attribute is unknown, or means nothing here.", Severity.WARNING)
EFFECT_SYNTAX = Code("effect-syntax", "DXC passes over the syntax of effects.", Severity.WARNING, leaves_unchecked=True)
UNDECLARED_TEXTURE = Code(
    "undeclared-texture", "A sampler's `Texture` is not declared.", Severity.WARNING, needs_full_context=True
)
IGNORED_DECLARATION = Code("ignored-declaration", "A declaration is allowed, but has no effect.", Severity.WARNING)
UNSUPPORTED_USE = Code(
    "unsupported-use",
    "An entry point may reach something that DXC refuses, unless its optimizer removes it.",
    Severity.WARNING,
)
MACRO_REDEFINED = Code("macro-redefined", "A macro is defined again, differently.", Severity.WARNING)
WARNING_DIRECTIVE = Code("warning-directive", "A `#warning` line was reached.", Severity.WARNING)
IGNORED_PRAGMA = Code("ignored-pragma", "A `#pragma dxc diagnostic` is malformed, and does nothing.", Severity.WARNING)
IGNORED_QUALIFIER = Code("ignored-qualifier", "A qualifier is repeated, or another overrides it.", Severity.WARNING)
IGNORED_INITIALIZER = Code(
    "ignored-initializer",
    "A global that is not `static` loses its initial value.",
    Severity.WARNING,
)
CHANGED_CONSTANT = Code("changed-constant", "A number does not fit the type that it is given.", Severity.WARNING)
IMPLICIT_NARROWING = Code("implicit-narrowing", "A value is given fewer bits without a cast.", Severity.WARNING)
LOST_COHERENCE = Code("lost-coherence", "A resource loses its `globallycoherent` on the way.", Severity.WARNING)
OPERATOR_PRECEDENCE = Code("operator-precedence", "Operators bind otherwise than they seem to.", Severity.WARNING)
UNSEQUENCED = Code("unsequenced", "A variable is changed and used again, in no set order.", Severity.WARNING)
DANGLING_ELSE = Code("dangling-else", "An `else` follows two `if`s that have no braces.", Severity.WARNING)
MISSING_CASE = Code("missing-case", "A `switch` with no `default` leaves out an enumerator.", Severity.WARNING)
REDECLARED_LOOP_VARIABLE = Code(
    "redeclared-loop-variable", "Before HLSL 2021, a loop's variable hides another after the loop.", Severity.WARNING
)
MIXED_PACKOFFSET = Code("mixed-packoffset", "Only some members of a cbuffer have a `packoffset`.", Severity.WARNING)
LARGE_ROOT_SIGNATURE = Code(
    "large-root-signature", "A root signature is larger than Direct3D allows.", Severity.WARNING
)
LEGACY_SEMANTIC = Code(
    "legacy-semantic", "A vertex shader returns `POSITION`, where it may mean `SV_Position`.", Severity.WARNING
)

MIXED_OPERATORS = Code("mixed-operators", "`&&` stands in `||`, or `&` in `|`, with no parentheses.", Severity.HINT)
UNIFORM_DEFAULT = Code("uniform-default", "A uniform has an initial value, which DXC drops.", Severity.HINT)
