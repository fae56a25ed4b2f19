"""The constant folder, our SPIR-V and glslang's must agree on random expressions."""

from random import Random

import pytest

from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.values import components
from tests.backend.spirv.expressions import Generator
from tests.backend.spirv.modules import by_glslang
from tests.backend.spirv.programs import GLSL, HLSL, WGSL, comparable, execute, numbers_in
from tests.support.snippets import open_shader

COUNT = 60


def folded(dialect, samples):
    """None for one that WGSL refuses as a constant, such as a division by zero."""
    source = dialect.program("\n".join(sample.constant for sample in samples), [])
    items = open_shader(source, name=dialect.file).analysis.module.items
    values = {n.variable.name: n.variable.value for item in items for n in item.nodes if isinstance(n, tree.Declare)}
    return [None if (value := values[f"e{at}"]) is None else components(value) for at in range(len(samples))]


def drawn(dialect, seed):
    """The samples, and a shader that reports each in four words."""
    generator = Generator(dialect, Random(seed))
    samples = [generator.sample(f"e{at}", depth=3) for at in range(COUNT)]
    reports = [
        f"{sample.variables} {dialect.reporting(sample.running, sample.kind, sample.width, 4 * at)}"
        for at, sample in enumerate(samples)
    ]
    return samples, dialect.program("", reports)


def reported(samples, buffers):
    return [numbers_in(buffers[0], sample.kind, sample.width, 4 * at) for at, sample in enumerate(samples)]


def disagreements(samples, ours, others):
    return [
        f"{sample.constant}\n  is {own} in our SPIR-V, and {other} elsewhere"
        for sample, own, other in zip(samples, ours, others, strict=True)
        if other is not None and own != comparable(other, sample.kind)
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dialect", [GLSL, HLSL, WGSL], ids=["glsl", "hlsl", "wgsl"])
def test_all_agree(lavapipe, dialect, seed):
    samples, source = drawn(dialect, seed)
    ours, constants = reported(samples, execute(lavapipe, dialect, source)), folded(dialect, samples)
    assert constants.count(None) <= (COUNT // 5 if dialect is WGSL else 0)
    assert disagreements(samples, ours, constants) == []
    if dialect is GLSL:
        theirs = reported(samples, lavapipe.run(by_glslang(source), [b""] * 4))
        assert disagreements(samples, ours, theirs) == []
