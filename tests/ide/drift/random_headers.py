"""Seeded random headers that C++ and a shader share, and what a C++ compiler says of them."""

import random
import subprocess
from typing import NamedTuple

_ELEMENTS = {"float": "float", "int": "int", "uint": "unsigned", "double": "double"}
_GLSL_PREFIXES = {"float": "", "int": "i", "uint": "u", "double": "d"}
_BUFFERS = {
    "glsl": [
        "layout(std140, set = 0, binding = {n}) uniform B{n} {{ {name} v{n}{array}; }};",
        "layout(std430, set = 0, binding = {n}) buffer B{n} {{ {name} v{n}{array}; }};",
        "layout(scalar, set = 0, binding = {n}) buffer B{n} {{ {name} v{n}{array}; }};",
    ],
    "hlsl": ["cbuffer B{n} {{ {name} v{n}{array}; }};", "StructuredBuffer<{name}> v{n};"],
}


class Case(NamedTuple):
    header: str
    shader_name: str
    shader: str
    members: dict[str, list[str]]  # of each struct


def _vector_types(chance, language):
    """The shader's names, and the C++ that declares them."""
    lines, is_aligned = {}, chance.random() < 0.3
    for scalar, element in _ELEMENTS.items():
        for length in (2, 3, 4):
            name = f"{_GLSL_PREFIXES[scalar]}vec{length}" if language == "glsl" else f"{scalar}{length}"
            align = f"alignas(sizeof({element}) * {2 if length == 2 else 4}) " if is_aligned else ""
            members = ", ".join("xyzw"[:length])
            lines[name] = chance.choice(
                [
                    f"struct {align}{name} {{ {element} {members}; {element} first() const {{ return x; }} }};",
                    f"typedef struct {align}{{ {element} v[{length}]; }} {name};",
                    f"namespace math {{ struct {align}V{name} {{ union {{ struct {{ {element} {members}; }}; "
                    f"{element} v[{length}]; }}; }}; }}\nusing {name} = math::V{name};",
                    f"class {align}C{name} {{ public: static constexpr int size = {length}; {element} v[size]; }};\n"
                    f"#define {name} C{name}",
                ]
            )
    matrix = "mat4" if language == "glsl" else "float4x4"
    lines[matrix] = f"struct {matrix} {{ float m[4][4]; }};"
    return list(lines), list(lines.values()), is_aligned


def random_case(seed):
    chance = random.Random(seed)
    language = chance.choice(list(_BUFFERS))
    vectors, declarations, is_aligned = _vector_types(chance, language)
    # Compilers disagree on a pragma that lowers a declared alignment, so a header has one or the other.
    packs = not is_aligned and chance.random() < 0.3
    lines = ["#ifdef __cplusplus", "using uint = unsigned int;", *declarations, "#define ALIGN(n) alignas(n)"]
    lines += ["#define CONSTANT constexpr", "#else", "#define ALIGN(n)"]
    lines += [f"#define CONSTANT {'static ' * (language == 'hlsl')}const", "#endif", "CONSTANT int COUNT = 2;"]
    members, buffers = {}, []

    def align():
        return f"ALIGN({chance.choice([32, 64])}) " if not packs and chance.random() < 0.06 else ""

    for number in range(chance.randint(2, 5)):
        name, body = f"S{number}", []
        kinds = ["float", "int", "uint"] * 4 + ["bool", "double", *vectors[:3] * 2, *vectors, *members]
        tidy = chance.random() < 0.4  # so that many structs agree
        members[name] = [f"m{index}" for index in range(chance.randint(1, 5))]
        for member in members[name]:
            kind = chance.choice([vectors[2], vectors[5], vectors[-1]] if tidy else kinds)
            array = chance.choice([""] * 12 + ["[3]", "[COUNT]", "[COUNT + 1]"])
            if chance.random() < 0.08:
                body += ["#ifdef __cplusplus", f"    {chance.choice(['char', 'float'])} only_{member}[3];", "#endif"]
            body.append(f"    {align() if kind not in members else ''}{kind} {member}{array};")
        definition = [f"struct {align()}{name} {{", *body, "};"]
        if packs and chance.random() < 0.6:
            push = ["#ifdef __cplusplus", f"#pragma pack(push, {chance.choice([1, 2, 4])})", "#endif"]
            definition = [*push, *definition, "#ifdef __cplusplus", "#pragma pack(pop)", "#endif"]
        lines += definition
        buffers.append(chance.choice(_BUFFERS[language]).format(n=number, name=name, array=chance.choice(["", "[2]"])))
    header = f"case{seed}.h"
    if language == "glsl":
        start = ["#version 450", "#extension GL_GOOGLE_include_directive : require"]
        start.append("#extension GL_EXT_scalar_block_layout : require")
        shader = [*start, f'#include "{header}"', *buffers, "void main() {}"]
    else:
        shader = [f'#include "{header}"', *buffers, "[numthreads(1, 1, 1)] void main() {}"]
    name = f"case{seed}.{'comp' if language == 'glsl' else 'hlsl'}"
    return Case("\n".join([*lines, ""]), name, "\n".join([*shader, ""]), members)


def compiled_layouts(compiler, folder, cases):
    """By seed and struct: its size under "", and each member's offset and size. The headers are in the folder."""
    lines, calls = ["#include <cstddef>", "#include <cstdio>"], []
    for seed, case in cases.items():
        macros = [line.split()[1].partition("(")[0] for line in case.header.splitlines() if line.startswith("#define")]
        lines += [f"namespace n{seed} {{", f'#include "case{seed}.h"', "}", *(f"#undef {each}" for each in macros)]
        for struct, members in case.members.items():
            name = f"n{seed}::{struct}"
            calls.append(f'{{"{seed} {struct} -", 0, sizeof({name})}},')
            calls += [f'{{"{seed} {struct} {m}", offsetof({name}, {m}), sizeof({name}::{m})}},' for m in members]
    lines += ["const struct { const char* name; size_t offset, size; } rows[] = {", *calls, "};"]
    lines.append('int main() { for (auto& row : rows) std::printf("%s %zu %zu\\n", row.name, row.offset, row.size); }')
    (folder / "probe.txt").write_text("\n".join(lines))
    subprocess.run([compiler, "-std=c++17", "-w", "-x", "c++", "probe.txt", "-o", "probe"], cwd=folder, check=True)
    found = {}
    for row in subprocess.run([folder / "probe"], capture_output=True, text=True, check=True).stdout.splitlines():
        seed, struct, member, offset, size = row.split()
        found.setdefault((int(seed), struct), {})[member.strip("-")] = int(offset), int(size)
    return found
