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

IMPLICIT_TRUNCATION = Code("implicit-truncation", "Components are dropped without a cast.", Severity.WARNING)
IGNORED_ATTRIBUTE = Code("ignored-attribute", "An attribute is unknown, or means nothing here.", Severity.WARNING)
EFFECT_SYNTAX = Code(
    "effect-syntax", "The syntax of the old effects framework is passed over.", Severity.WARNING, leaves_unchecked=True
)
IGNORED_DECLARATION = Code("ignored-declaration", "A declaration is allowed, but has no effect.", Severity.WARNING)
UNSUPPORTED_USE = Code(
    "unsupported-use", "An entry point reaches something that its stage or shader model lacks.", Severity.WARNING
)
MACRO_REDEFINED = Code("macro-redefined", "A macro is defined again, differently.", Severity.WARNING)
WARNING_DIRECTIVE = Code("warning-directive", "A `#warning` line was reached.", Severity.WARNING)
