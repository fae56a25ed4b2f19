"""Makes the back end's vocabulary.txt from Khronos's grammar: python -m tests.backend.spirv.grammar INCLUDE_FOLDER

It keeps every name that the writer's files mention, the kinds whose names come from shaders, and what those need.
"""

import json
import re
import sys
from pathlib import Path

import shader_lsp.backend.spirv

FOLDER = Path(shader_lsp.backend.spirv.__file__).parent
TABLE = FOLDER / "vocabulary.txt"
WHOLE_KINDS = ("BuiltIn", "ImageFormat", "GroupOperation")
HEADING = """\
# Made by tests/backend/spirv/grammar.py from the SPIR-V grammar of The Khronos Group (SPIRV-Headers, MIT licence).
# Each row: name, number; then, unless it needs nothing: first version, capabilities (any one), extension.
"""
VENDORS = ("NV", "INTEL", "ALTERA", "AMD", "AMDX", "QCOM")


def read_grammar(include):
    folder = Path(include) / "spirv" / "unified1"
    core = json.loads((folder / "spirv.core.grammar.json").read_text())
    extended = json.loads((folder / "extinst.glsl.std.450.grammar.json").read_text())
    kinds = {
        kind: {each["opname"]: {**each, "value": each["opcode"]} for each in grammar["instructions"]}
        for kind, grammar in (("Op", core), ("GLSL.std.450", extended))
    }
    for kind in core["operand_kinds"]:
        kinds[kind["kind"]] = {each["enumerant"]: each for each in kind.get("enumerants", [])}
    return kinds


def needs(entry):
    """Those that any Vulkan driver may have come first."""
    names = [name for name in entry.get("capabilities", []) if name != "Kernel"]
    return sorted(
        names, key=lambda name: (name.endswith(VENDORS) or name.startswith("Subgroup"), name != "RayQueryKHR")
    )


def row(name, entry):
    extensions = sorted(entry.get("extensions", []), key=lambda each: (each.split("_")[1] != "KHR", "_NV_" in each))
    details = [entry.get("version", "1.0").replace("None", "-"), "|".join(needs(entry)) or "-", [*extensions, "-"][0]]
    return " ".join([name, str(int(str(entry["value"]), 0)), *([] if details == ["1.0", "-", "-"] else details)])


def vocabulary(include):
    grammar = read_grammar(include)
    files = [file for file in FOLDER.rglob("*") if file.suffix in (".py", ".txt") and file != TABLE]
    text = "".join(file.read_text() for file in files)
    words = set(re.findall(r"\w+", text))
    kept = {
        kind: {name for name in entries if (name in words or kind in WHOLE_KINDS) and not name.endswith("AMDX")}
        for kind, entries in grammar.items()
        if f'"{kind}"' in text
    }
    pending = [each for kind, names in kept.items() for name in names for each in needs(grammar[kind][name])[:1]]
    pending += kept["Capability"]
    while pending:
        kept["Capability"].add(name := pending.pop())
        pending += needs(grammar["Capability"][name])
    sections = (
        f"\n[{kind}]\n" + "".join(row(name, entry) + "\n" for name, entry in grammar[kind].items() if name in names)
        for kind, names in kept.items()
        if names
    )
    return HEADING + "".join(sections)


if __name__ == "__main__":
    TABLE.write_text(vocabulary(sys.argv[1]))
