"""A buffer is filled through `Block.dtype()`, and a shader on lavapipe reads every number of every member back."""

from itertools import count

import numpy as np
import pytest

import shader_lsp
from tests.backend.spirv.modules import by_glslang

# By name: a type, or the members of a struct; and the array's dimensions. "3x2" is three columns of two.
INNER = {"p": ("float3", ()), "q": ("float", ()), "r": ("float2", ())}
MEMBERS = {
    "a": ("float", ()),
    "b": ("float3", ()),
    "c": ("int", ()),
    "d": ("float2", ()),
    "e": ("float3x3", ()),
    "f": ("float", (3,)),
    "g": ("uint2", ()),
    "h": ("float3", (2, 2)),
    "i": (INNER, ()),
    "j": ("float", ()),
    "k": (INNER, (2,)),
    "l": ("float4x2", ()),
    "m": ("float2x3", (2,)),
    "n": ("float4", ()),
    "o": ("float", ()),
}


def spelt(language, type_):
    if type_ is INNER:
        return "Inner"
    scalar, size = type_.rstrip("234x"), type_.lstrip("floatuin")
    if language == "hlsl":
        return scalar + size[::-1]
    if language == "wgsl":
        return f"{'mat' if 'x' in size else 'vec'}{size}{scalar[0]}" if size else f"{scalar[0]}32"
    return f"mat{size}" if "x" in size else f"{scalar[0].strip('f')}vec{size}" if size else scalar


def declared(language, members):
    lines = []
    for name, (type_, dimensions) in members.items():
        text = spelt(language, type_)
        if language == "wgsl":
            for length in reversed(dimensions):
                text = f"array<{text}, {length}>"
            lines.append(f"{name}: {text},")
        else:
            lines.append(f"{text} {name}{''.join(f'[{each}]' for each in dimensions)};")
    return " ".join(lines)


def numbers(members, start=()):
    """The steps to each, with a matrix's column and row as one step."""
    for name, (type_, dimensions) in members.items():
        for indices in np.ndindex(dimensions):
            path = (*start, name, *indices)
            if type_ is INNER:
                yield from numbers(INNER, path)
            else:
                shape = [int(each) for each in type_ if each.isdigit()]
                yield from ((*path, *([part] if len(part) == 2 else part)) for part in np.ndindex(*shape))


def expression(language, path):
    text = "data"
    for step in path:
        steps = (step[::-1] if language == "hlsl" else step) if isinstance(step, tuple) else [step]
        text += "".join(f".{each}" if isinstance(each, str) else f"[{each}]" for each in steps)
    return text


def store(data, path, value, by_rows):
    """As the manual says: a padded element is in `value`, and a last part that others follow closely in `NAME_last`."""
    steps = [each for step in path for each in ((step[::-1] if by_rows else step) if type(step) is tuple else [step])]
    holder = name = None
    for step in [*steps, None]:
        if data.ndim == 0 and data.dtype.names == ("value",):
            data = data["value"]
        if isinstance(step, int) and step == len(data):
            data, step = holder, f"{name}_last"
        if isinstance(step, str):
            holder, name = data, step
        data = data[step] if isinstance(step, str) else data if step is None else data[step, ...]
    data[...] = value


def program(language, buffer):
    paths = list(numbers(MEMBERS))
    convert = "f32" if language == "wgsl" else "float"
    reads = " ".join(f"results[{at}] = {convert}({expression(language, each)});" for at, each in enumerate(paths))
    inner, members = declared(language, INNER), declared(language, MEMBERS)
    return paths, {
        "glsl": "#version 460\n#extension GL_EXT_scalar_block_layout : require\n"
        f"struct Inner {{ {inner} }}; {buffer} Data {{ {members} }} data;\n"
        f"layout(binding = 0) buffer Results {{ float results[]; }}; void main() {{ {reads} }}",
        "hlsl": f"struct Inner {{ {inner} }}; struct Data {{ {members} }}; {buffer}\n"
        f"RWStructuredBuffer<float> results : register(u0); [numthreads(1, 1, 1)] void main() {{ {reads} }}",
        "wgsl": f"struct Inner {{ {inner} }} struct Data {{ {members} }} @group(0) {buffer} data: Data;\n"
        "@group(0) @binding(0) var<storage, read_write> results: array<f32>;\n"
        f"@compute @workgroup_size(1) fn main() {{ {reads} }}",
    }[language]


def check(lavapipe, language, buffer, *, by_rows=False, index=0, **settings):
    paths, source = program(language, buffer)
    target = {} if language == "wgsl" else {"target": "vulkan"}
    shader = shader_lsp.loads(source, language=language, stage="comp", **target, **settings)
    data = np.zeros(index + 1, shader.blocks["Data"].dtype())
    for path, value in zip(paths, count(1)):
        store(data[index, ...], path, value, by_rows)
    # glslang's module shows that the offsets are right, and not only the same as those of our own SPIR-V.
    for module in [shader.spirv(), *([by_glslang(source)] if language == "glsl" else [])]:
        results, *_ = lavapipe.run(module, [b"", data.tobytes(), data.tobytes(), b""])
        assert np.frombuffer(results, "<f4", len(paths)).tolist() == [*range(1, len(paths) + 1)]


@pytest.mark.parametrize("order", ["column_major", "row_major"])
@pytest.mark.parametrize("rule", ["std140", "std430", "scalar"])
@pytest.mark.parametrize("buffer", ["binding = 1) buffer", "binding = 2) uniform"])
def test_glsl(lavapipe, buffer, rule, order):
    check(lavapipe, "glsl", f"layout({rule}, {order}, {buffer}", by_rows=order == "row_major")


@pytest.mark.parametrize("rule", ["relaxed", "gl", "dx", "scalar"])
def test_hlsl_constant_buffers(lavapipe, rule):
    check(lavapipe, "hlsl", "ConstantBuffer<Data> data : register(b2);", vulkan_layout=rule)


@pytest.mark.parametrize("rule", ["relaxed", "gl", "dx", "scalar"])
def test_hlsl_structured_buffers(lavapipe, rule):
    buffer = "StructuredBuffer<Data> all : register(t1);\n#define data all[1]"
    check(lavapipe, "hlsl", buffer, index=1, vulkan_layout=rule)


@pytest.mark.parametrize("buffer", ["@binding(1) var<storage>", "@binding(2) var<uniform>"])
def test_wgsl(lavapipe, buffer):
    check(lavapipe, "wgsl", buffer)


def test_elements_of_a_structured_buffer_are_a_stride_apart(lavapipe):
    source = """
        struct Item { double wide; float last; };
        StructuredBuffer<Item> items : register(t1); RWStructuredBuffer<float> results : register(u0);
        [numthreads(1, 1, 1)] void main() { results[0] = items[2].last; }
    """
    shader = shader_lsp.loads(source, language="hlsl", target="vulkan", vulkan_layout="scalar")
    data = np.zeros(3, shader.blocks["Item"].dtype())
    data["last"] = 5, 6, 7
    assert np.frombuffer(lavapipe.run(shader.spirv(), [b"", data.tobytes(), b"", b""])[0], "<f4")[0] == 7
