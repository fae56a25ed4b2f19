"""The diagnostic codes that only WGSL uses."""

from dataclasses import replace

from shader_lsp.source.problems import Code, Severity

NEEDS_PARENTHESES = Code("needs-parentheses", "Two operators cannot be mixed without parentheses.")
MISSING_ENABLE = Code("missing-enable", "The construct needs an `enable` directive.")
UNKNOWN_WORD = Code("unknown-word", "A word is not the address space, access mode, format or the like that is needed.")
UNKNOWN_RULE = Code("unknown-diagnostic-rule", "A diagnostic filter names no known rule.", Severity.WARNING)
INVALID_ATTRIBUTE = Code("invalid-attribute", "An attribute is unknown, repeated, misplaced or has a wrong value.")
CYCLIC_DECLARATION = Code("cyclic-declaration", "A declaration depends on itself.")
INVALID_TEMPLATE = Code("invalid-template", "The list in angle brackets is missing, unwanted or of the wrong length.")
INVALID_ADDRESS_SPACE = Code("invalid-address-space", "The address space or access mode does not suit its use.")
INVALID_CONSTANT = Code("invalid-constant", "A constant expression overflows, divides by zero or is out of range.")
ASSERTION_FAILED = Code("assertion-failed", "The condition of a `const_assert` is false.")
INVALID_ARGUMENT = Code("invalid-argument", "A built-in function does not accept this value.")
UNUSED_RESULT = Code("unused-result", "The result of a call must be used.")
INFINITE_LOOP = Code("infinite-loop", "Nothing leaves the loop.")
UNREACHABLE_CODE = Code("unreachable-code", "The statement can never run.", Severity.WARNING)
INVALID_INTERFACE = Code("invalid-interface", "An entry point's input or output is missing, repeated or misplaced.")
INVALID_BINDING = Code("invalid-binding", "A resource lacks its binding, or shares it within one entry point.")
ALIASED_POINTER = Code("aliased-pointer", "A call reaches the same memory in two ways, and writes to it.")
NON_UNIFORM = Code("non-uniform", "A call needs control flow, or a value, that is the same for all invocations.")

MISSING_MODULE = Code("missing-module", "An imported module was not found.", leaves_unchecked=True)
MISSING_ITEM = Code("missing-item", "The module declares nothing of that name.")
UNKNOWN_VALUE = Code(
    "unknown-value", "The host fills in a value that the settings do not give.", Severity.INFORMATION, False, True
)
UNUSED_IMPORT = Code("unused-import", "Nothing in the file uses the imported name.", Severity.HINT)

_SEVERITIES = {"error": Severity.ERROR, "warning": Severity.WARNING, "info": Severity.INFORMATION}


def filtered(code: Code, severity: str) -> Code:
    """The code with the severity that a `diagnostic` filter gives it."""
    return replace(code, severity=_SEVERITIES[severity])
