import re
import subprocess

import pytest

from shader_lsp.languages.glsl.tables import builtins, extensions
from shader_lsp.languages.glsl.tables.variables import gate_of, variable_of, variable_rows
from shader_lsp.languages.glsl.tables.words import constructs, keywords, layout_rows
from shader_lsp.languages.glsl.types.names import NAME_OF, TYPES
from shader_lsp.languages.glsl.version import LanguageVersion
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import Array, Matrix, Struct, Vector, innermost
from tests.support.snippets import Shader

OPENGL, VULKAN = Target.OPENGL, Target.VULKAN


def language_version(version, *enabled):
    number, _, profile = version.partition(" ")
    implied = frozenset().union(*(extensions.with_implied(name) for name in enabled))
    return LanguageVersion(int(number), "es" if number == "100" else profile or "core", implied, is_declared=True)


def test_every_function_expands_and_is_documented():
    for name in builtins.FUNCTIONS.names:
        overloads = builtins.FUNCTIONS.overloads(name)
        assert builtins.documentation(overloads[0]).endswith("."), name
        results = {}
        for each in overloads:
            assert results.setdefault(each.key, each.result) == each.result, name


def test_every_variable_member_and_type_is_documented():
    variables = [variable_of(row) for rows in variable_rows().values() for row in rows]
    structs = [innermost(each.type) for each in variables if isinstance(innermost(each.type), Struct)]
    for symbol in [*variables, *structs, *(member for each in structs for member in each.members), *TYPES.values()]:
        assert builtins.documentation(symbol).endswith("."), symbol


def test_a_listed_extension_can_bring_every_function_and_variable():
    gates = [gate_of(tags) for name in builtins.FUNCTIONS.names for tags in builtins.FUNCTIONS.row_tags(name)]
    gates += [gate_of(row.tags) for rows in variable_rows().values() for row in rows]
    for gate in gates:
        assert gate.desktop or gate.es or any(map(extensions.is_known, gate.extensions)), gate
    assert all(extensions.is_known(each) for name in extensions.names() for each in extensions.with_implied(name))


@pytest.mark.parametrize("version", ["100", "110", "310 es", "460"])
@pytest.mark.parametrize("target", [OPENGL, VULKAN])
def test_every_missing_name_has_a_reason(version, target):
    here = (language_version(version), Stage.VERTEX, target)
    for name in [*builtins.FUNCTIONS.names, *variable_rows()]:
        if not (builtins.functions_named(name, *here) or builtins.variable_named(name, *here)):
            assert builtins.why_unavailable(name, *here)[0].startswith(f"'{name}' ")


@pytest.mark.parametrize(
    ("name", "version", "reason"),
    [
        ("dFdx", "460", ("'dFdx' is available only in fragment shaders", True)),
        ("uint", "120", ("'uint' needs '#version 130' or later", False)),
        ("texture", "100", ("'texture' needs '#version 300 es' or later", False)),
        ("rayQueryEXT", "460", ("'rayQueryEXT' needs '#extension GL_EXT_ray_query : enable'", False)),
        ("gl_VertexIndex", "460", ("'gl_VertexIndex' is available only for Vulkan", False)),
        ("texture2D", "300 es", ("'texture2D' was removed in '#version 300 es'", False)),
        ("gl_Vertex", "300 es", ("'gl_Vertex' is not available in GLSL ES", False)),
        ("sin", "460", None),
        ("mine", "460", None),
    ],
)
def test_reasons(name, version, reason):
    found = builtins.why_unavailable(name, language_version(version), Stage.VERTEX, OPENGL)
    assert (found and found[:2]) == reason


def test_overloads_come_with_their_types():
    def scalars(here):
        return {NAME_OF[each.result.scalar] for each in builtins.functions_named("sqrt", here, None, None)}

    assert scalars(language_version("330")) == {"float"}
    assert scalars(language_version("460")) == {"float", "double"}
    assert "float16_t" in scalars(language_version("460", "GL_EXT_shader_explicit_arithmetic_types"))


def test_extensions_that_loosen_functions():
    loose = language_version("460", "GL_KHR_compute_shader_derivatives", "GL_EXT_texture_offset_non_const")
    for here, is_loose in [(language_version("460"), False), (loose, True)]:
        assert bool(builtins.functions_named("dFdx", here, Stage.COMPUTE, None)) == is_loose
        offset = builtins.functions_named("textureOffset", here, None, None)[0].parameters[2]
        assert ("constant" not in offset.qualifiers.flags) == is_loose


def test_an_unknown_stage_gets_the_output():
    here = language_version("460")
    assert builtins.variable_named("gl_Layer", here, Stage.FRAGMENT, None).qualifiers.storage is Storage.INPUT
    assert builtins.variable_named("gl_Layer", here, None, None).qualifiers.storage is Storage.OUTPUT


def test_names_for_suggestions_and_for_inferring_the_target():
    visible = set(builtins.visible_names(language_version("330"), Stage.FRAGMENT, OPENGL))
    assert {"dFdx", "gl_FragCoord", "uvec2"} <= visible
    assert not {"gl_Position", "dvec2", "imageLoad"} & visible
    assert all(map(builtins.is_vulkan_only, ["gl_VertexIndex", "subpassLoad", "traceRayEXT"]))
    assert not any(map(builtins.is_vulkan_only, ["gl_InstanceID", "texelFetch", "own"]))


def run_glslang(glslang, tmp_path, stage, source, *flags):
    path = tmp_path / f"shader.{stage}"
    path.write_text(source)
    run = subprocess.run([glslang, *flags, path], capture_output=True, text=True, cwd=tmp_path, check=False)
    return run.stdout + run.stderr


def glslang_spelling(type_):
    match type_:
        case Array():
            return f"{type_.length or 'unsized 1'}-element array of {glslang_spelling(type_.element)}"
        case Vector():
            return f"{type_.components}-component vector of {NAME_OF[type_.scalar]}"
        case Matrix():
            return f"{type_.columns}X{type_.rows} matrix of {NAME_OF[type_.scalar]}"
    return NAME_OF.get(type_, "").replace("StructureEXT", "StructureNV")


QUALIFIER = re.compile(r"\b(in|out|inout|highp|mediump|lowp|coherent|volatile|readonly|writeonly|nontemporal) ")
FUNCTION = re.compile(r"^(\w+): +global ([^(\n]*) \1\((.*)\)", re.MULTILINE)
PARAMETER_NAME = re.compile(r"(?<!of) (?!of\b)\w+$")
# Overloads that glslang declares and we do not.
LEFT_OUT = re.compile(
    r"floate[23]m[123]|floatu|floatmx|Y2Y"  # types that we leave out
    r"|coop|[tT]ensor|saturated|(?<!component )vector|unknown"  # the dump does not spell these types out
    r"|^controlBarrier(Arrive|Wait)"  # declared in stages that have no work group
    r"|f16|(sampler|image).*float16_t|^atomic.*vector of float16_t"  # extensions that we leave out
    r"|Gather.*, int, float\)"  # gathering with a bias
    r"|Clamp.*Rect|Grad.*CubeArrayShadow"  # in no specification
)


def glslang_signatures(dump):
    for name, result, parameters in FUNCTION.findall(dump):
        types = [PARAMETER_NAME.sub("", each.strip()) for each in QUALIFIER.sub("", parameters).split(",")]
        yield name, f"{name}({', '.join(types)}) {QUALIFIER.sub('', result)}"


def signature(function):
    types = ", ".join(glslang_spelling(each.type) for each in function.parameters)
    return f"{function.name}({types}) {glslang_spelling(function.result)}"


@pytest.mark.parametrize(
    ("version", "stage", "target"),
    [
        ("100", "frag", OPENGL),
        ("120", "vert", OPENGL),
        ("330", "geom", OPENGL),
        ("320 es", "tesc", OPENGL),
        ("310 es", "comp", VULKAN),
        ("460 compatibility", "frag", OPENGL),
        ("460", "frag", VULKAN),
        ("460", "mesh", VULKAN),
        ("460", "rchit", VULKAN),
    ],
)
def test_functions_and_variables_match_glslang(glslang, tmp_path, version, stage, target):
    flags = ["-V"] if target is VULKAN else []
    source = f"#version {version}\nvoid main() {{}}\n"
    dump = run_glslang(glslang, tmp_path, stage, source, "--dump-builtin-symbols", *flags)
    extended = (language_version(version, *extensions.names()), Stage(stage), target)
    ours = {signature(each) for name in builtins.FUNCTIONS.names for each in builtins.functions_named(name, *extended)}
    theirs = {text for name, text in glslang_signatures(dump) if name in builtins.FUNCTIONS.names}
    assert len(theirs) > 200
    assert sorted(text for text in theirs - ours if not LEFT_OUT.search(text)) == []

    for name, declared in re.findall(r"^(gl_\w+):(.*)$", dump, re.MULTILINE):
        if name in variable_rows():
            variable = builtins.variable_named(name, *extended)
            assert variable, name
            assert glslang_spelling(variable.type) in QUALIFIER.sub("", declared), name


def test_constants_have_the_values_of_glslang(glslang, tmp_path):
    enabled = ["GL_KHR_memory_scope_semantics", "GL_EXT_fragment_shading_rate", "GL_EXT_ray_flags_primitive_culling"]
    here = (language_version("460 compatibility", *enabled), Stage.FRAGMENT, OPENGL)
    variables = filter(None, (builtins.variable_named(name, *here) for name in variable_rows()))
    checks = [
        f"int is{each.name[3:]}[{each.name} == {NAME_OF[each.type]}({str(each.value).strip('()')}) ? 1 : -1];"
        for each in variables
        if each.value is not None
    ]
    assert len(checks) > 100
    lines = ["#version 460 compatibility", *(f"#extension {name} : enable" for name in enabled), *checks]
    assert "ERROR" not in run_glslang(glslang, tmp_path, "frag", "\n".join([*lines, "void main() {}\n"]), "-C")


@pytest.mark.parametrize("version", ["460", "320 es"])
def test_extension_macros_are_those_of_glslang(glslang, tmp_path, version):
    probes = "".join(f"#ifdef {name}\nhas_{name}\n#endif\n" for name in extensions.names())
    output = run_glslang(glslang, tmp_path, "frag", f"#version {version}\n{probes}", "-E")
    assert set(re.findall(r"has_(\w+)", output)) == set(extensions.macro_names(version.endswith("es")))


@pytest.mark.parametrize(("version", "stage"), [("330", "frag"), ("460", "comp"), ("100", "vert"), ("320 es", "frag")])
def test_we_offer_no_function_that_glslang_lacks(glslang, tmp_path, version, stage):
    dump = run_glslang(glslang, tmp_path, stage, f"#version {version}\nvoid main() {{}}\n", "--dump-builtin-symbols")
    here = (language_version(version), Stage(stage), OPENGL)
    ours = {name for name in builtins.FUNCTIONS.names if builtins.functions_named(name, *here)}
    assert len(ours) > 40
    assert ours - {name for name, _ in glslang_signatures(dump)} == set()


def test_every_gated_word_and_construct_can_be_had():
    gates = [word.gate for word in (*keywords().values(), *(row for rows in layout_rows().values() for row in rows))]
    gates += [gate for construct in constructs().values() for gate in construct.gates]
    lacking = {name for gate in gates for name in gate.extensions if not extensions.is_known(name)}
    assert lacking == {"GL_EXT_YUV_target"}  # its words pass, but we do not check the rest


def test_the_rows_of_a_layout_name_agree():
    for rows in layout_rows().values():
        assert (
            len({tuple(row.tags.get(tag) for tag in ("value", "mode", "format", "group", "min")) for row in rows}) == 1
        )


@pytest.mark.parametrize(
    ("extension", "call"),
    [
        ("ARB_gpu_shader5", "bitCount(3)"),
        ("EXT_gpu_shader5", "fma(1.0, 2.0, 3.0)"),
        ("ARB_derivative_control", "dFdxFine(1.0)"),
    ],
)
def test_an_extension_that_webgl_2_lacks_enables_nothing_there(glslang, tmp_path, extension, call):
    source = (
        f"#version 300 es\n#extension GL_{extension} : enable\nout highp vec4 c;\nvoid main() {{ c = vec4({call}); }}\n"
    )
    assert "ERROR" in run_glslang(glslang, tmp_path, "frag", source)
    assert [each.location.line for each in Shader(source).diagnostics if each.severity == "error"] == [3]
