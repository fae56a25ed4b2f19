"""Snippets as SPIR-V. Each must pass the IR's verifier and spirv-val, and its listing must assemble to it."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from shader_lsp.backend.ir.lower import lower
from shader_lsp.backend.ir.verify import complaints
from shader_lsp.ide.views.backend import spirv_listing, spirv_module
from tests.support.programs import require_program
from tests.support.snippets import open_shader

_ENVIRONMENTS = {0: "vulkan1.0", 3: "vulkan1.1", 4: "vulkan1.1spv1.4", 5: "vulkan1.2", 6: "vulkan1.3"}
_HEADER = 20  # bytes; it names the program that wrote the module


def output_of(program, *arguments, data):
    done = subprocess.run([require_program(program), *arguments], input=data, capture_output=True)
    assert done.returncode == 0, (done.stderr + done.stdout).decode(errors="replace")
    return done.stdout


def environment_of(module):
    return "--target-env", _ENVIRONMENTS[module[5]]


def validate(module):
    output_of("spirv-val", *environment_of(module), "--scalar-block-layout", "-", data=module)


def compiled(source, **options):
    """The binary and the listing."""
    analysis = open_shader(source, **options).analysis
    module, text = spirv_module(analysis).binary, spirv_listing(analysis).text
    assert list(complaints(lower(analysis))) == []
    validate(module)
    assembled = output_of("spirv-as", *environment_of(module), "-o", "-", "-", data=text.encode())
    assert assembled[_HEADER:] == module[_HEADER:]
    return module, text


def check_spirv(source, *expected, absent=(), **options):
    """Each expected text must be in the listing."""
    _, text = compiled(source, **options)
    assert [part for part in expected if part not in text] == [], text
    assert [part for part in absent if part in text] == [], text
    return text


def by_glslang(source):
    with TemporaryDirectory() as folder:
        target = Path(folder, "module.spv")
        output_of("glslang", "--stdin", "-S", "comp", "--target-env", "vulkan1.3", "-o", target, data=source.encode())
        return target.read_bytes()
