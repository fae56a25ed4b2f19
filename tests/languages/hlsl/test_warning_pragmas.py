"""`#pragma dxc diagnostic` and `#pragma warning`."""

import pytest

from shader_lsp.ide.diagnostics.codes import all_codes
from shader_lsp.languages.hlsl.syntax.warning_pragmas import NAMES
from tests.support.hlsl import NAME, check, check_line
from tests.support.snippets import open_shader

CUT = "float cut(float4 v) { return v; }"
OFF = '#pragma dxc diagnostic ignored "-Wconversion"'


def severities(source, **settings):
    return [each.severity for each in open_shader(source, name=NAME, **settings).diagnostics]


@pytest.mark.parametrize(
    ("pragmas", "expected"),
    [
        (OFF, []),
        ('_Pragma("dxc diagnostic ignored \\"-Wconversion\\"")', []),
        ("#pragma warning(disable : 3571 3206)", []),
        ("#pragma warning(default: 4000; disable: 3206)", []),
        ('#pragma dxc diagnostic error "-Wconversion"', ["error"]),
        ("#pragma warning(error : 3206)", ["warning"]),
        ('#pragma dxc diagnostic ignored "-Wparentheses"', ["warning"]),
        ('#pragma clang diagnostic ignored "-Wconversion"', ["warning"]),
        (f'{OFF}\n#pragma dxc diagnostic warning "-Wconversion"', ["warning"]),
        ("#pragma warning(push)\n#pragma warning(disable: 3206)\n#pragma warning(pop)", ["warning"]),
        (f"#if 0\n{OFF}\n#endif", ["warning"]),
    ],
)
def test_before_the_code(pragmas, expected):
    assert severities(f"{pragmas}\n{CUT}") == expected


def test_from_its_own_line_on_even_inside_a_function():
    check(f"""
        float f(float4 v) {{
            float a = v;
            //^ implicit-truncation
            #pragma dxc diagnostic push
            {OFF}
            float b = v;
            #pragma dxc diagnostic pop
            return v;
            //^ implicit-truncation
        }}
    """)


def test_across_includes():
    files = {"off.hlsli": f"{OFF}\n", "cut.hlsli": CUT}
    assert severities('#include "off.hlsli"\n#include "cut.hlsli"', files=files) == []
    assert severities('#include "cut.hlsli"\n#include "off.hlsli"', files=files) == ["warning"]
    assert severities(f'#include "off.hlsli"\n{CUT}', files=files) == []


def test_it_reaches_lints():
    source = "float f() { float x; return x + 1; }"
    assert severities(source, lints=True) == ["warning"]
    assert severities(f'#pragma dxc diagnostic ignored "-Wuninitialized"\n{source}', lints=True) == []


def test_an_error_stays_and_a_setting_wins():
    assert severities('#pragma dxc diagnostic ignored "-Wall"\nfloat f() { return missing; }') == ["error"]
    source = f'#pragma dxc diagnostic error "-Wconversion"\n{CUT}'
    assert severities(source, severities={"implicit-truncation": "off"}) == []


def test_an_edit_to_the_pragma_rechecks_nothing():
    shader = open_shader(f"{OFF}\n\n{CUT}", name=NAME)
    shader.replace("ignored", "warning")
    assert (shader.codes, shader.rechecked) == (["implicit-truncation"], [])


@pytest.mark.parametrize("words", ["pop", "ignore", 'ignored "conversion"', ""])
def test_a_malformed_one(words):
    check_line(f"#pragma dxc diagnostic {words}", "ignored-pragma")


def test_each_name_stands_for_a_code_that_exists():
    assert set(NAMES) - set(all_codes()) == set()
