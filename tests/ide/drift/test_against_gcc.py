"""The warning for a shared header says what g++'s `offsetof` and `sizeof` say. SHARED_HEADERS sets how many to try."""

import os
import re
from collections import Counter

from shader_lsp.api.analyzed_file import analyze
from shader_lsp.ide.drift.shared_headers import SharedHeaders
from shader_lsp.ide.layout.structs import laid_out_structs
from shader_lsp.ide.layout.table import block_layout
from shader_lsp.ide.refactoring.speculative_edits import Replacement, applied
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.types import Array, contains, innermost
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace
from tests.ide.drift.random_headers import compiled_layouts, random_case
from tests.support.programs import require_program

SEEDS = range(int(os.environ.get("SHARED_HEADERS", "40")))


def first_difference(use, host, strides):
    """The name, the shader's number and C++'s."""
    for placed in use.layout.members:
        name, type_ = placed.member.name, placed.member.type
        offset, size = host[name]
        if offset != placed.offset:
            return name, placed.offset, offset
        if isinstance(type_, Array) and size // type_.length != placed.layout.array_stride:
            return name, placed.layout.array_stride, size // type_.length
    stride = strides.get((use.block, use.struct), host[""][1])
    return (use.struct.name, stride, host[""][1]) if stride != host[""][1] else None


def expected(analysis, host):
    uses, found = list(laid_out_structs(analysis)), {}
    members = ((use.block, placed) for use in uses for placed in use.layout.members)
    strides = {(b, innermost(p.member.type)): p.layout.array_stride for b, p in members if p.layout.array_stride}
    strides |= {(b, b.struct): block_layout(b).size for b in analysis.blocks if b.kind == "structured buffer"}
    for use in uses:
        if use.struct.name in host and (difference := first_difference(use, host[use.struct.name], strides)):
            found.setdefault(use.struct, difference)
    return found


def test_warnings_and_fixes_agree_with_the_compiler(tmp_path):
    compiler, cases = require_program("g++"), {seed: random_case(seed) for seed in SEEDS}
    for seed, case in cases.items():
        (tmp_path / f"case{seed}.h").write_text(case.header)
        (tmp_path / case.shader_name).write_text(case.shader)
    compiled, workspace = compiled_layouts(compiler, tmp_path, cases), Workspace()
    shared, counts, fixed = SharedHeaders(workspace, lambda: None), Counter(), {}
    for seed, case in cases.items():
        given = Settings(target=Target.D3D if case.shader_name.endswith("hlsl") else Target.VULKAN)
        analysis = analyze(workspace, workspace.files.read(str(tmp_path / case.shader_name)), given).analysis
        assert not [each for each in analysis.diagnostics if each.severity == "error"], seed
        wanted, said = expected(analysis, {name: compiled[seed, name] for name in case.members}), {}
        for each in shared.warnings(analysis.focused_on(workspace.files.read(str(tmp_path / f"case{seed}.h")).path)):
            if each.code == "host-layout-mismatch":
                struct = re.findall(r"\bS\d(?= \{)", case.header[: each.location.end + 2])[-1]
                ours, theirs = map(int, re.findall(r" (\d+)", each.message))
                said[struct] = re.search(r"'(\w+)'", each.message)[1], ours, theirs
                if each.fix:
                    fixed[seed] = struct, said[struct], each.fix
        assert said.keys() <= {each.name for each in wanted}, seed
        for struct, difference in wanted.items():
            inner = set(wanted) - {struct}
            # A struct that holds a faulty one waits for that to be mended.
            if struct.name in said or not contains(struct, lambda part, inner=inner: part in inner):
                assert said.get(struct.name) == difference, (seed, struct.name)
        counts.update(warned=len(said), waiting=len(wanted) - len(said), agreed=len(case.members) - len(wanted))
    assert min(counts["warned"], counts["agreed"], len(fixed) * 2) > len(cases) // 2

    for seed, (*_, fix) in fixed.items():
        (tmp_path / f"case{seed}.h").write_text(applied(cases[seed].header, [Replacement(fix.location, fix.text)]))
    compiled = compiled_layouts(compiler, tmp_path, {seed: cases[seed] for seed in fixed})
    for seed, (struct, (name, ours, theirs), _) in fixed.items():
        now = compiled[seed, struct][""][1] if name == struct else compiled[seed, struct][name][0]
        assert now == max(ours, theirs), seed
    print(dict(counts), "fixes:", len(fixed))
