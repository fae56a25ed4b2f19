"""Reads the arguments of DXC, glslc, glslang and ShaderMake as settings. Options that change no check are skipped."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.workspace.settings.model import DEFINE_OPTION, Settings

_PROFILES = {"vs": "vert", "hs": "tesc", "ds": "tese", "gs": "geom", "ps": "frag", "cs": "comp", "as": "task"}
_GLSLC_STAGES = {"vertex": "vert", "tesscontrol": "tesc", "tesseval": "tese", "geometry": "geom", "fragment": "frag"}
_STAGES = {**_PROFILES, "ms": "mesh", **_GLSLC_STAGES, "compute": "comp", **{each.value: each.value for each in Stage}}
_MODEL = re.compile(r"6[_.](\d{1,2})")  # DXC takes a lower one as 6.0, and ShaderMake may hand it to FXC
_GLSL_VERSION = re.compile(r"(1[0-5]0|3[0-3]0|4[0-6]0) ?(core|compatibility|es)?")


@dataclass(slots=True)
class Command:
    """What the arguments have said so far."""

    found: dict[str, Any] = field(default_factory=dict)  # by the name of a setting
    defines: dict[str, str] = field(default_factory=dict)
    include_dirs: list[str] = field(default_factory=list)
    operands: list[str] = field(default_factory=list)
    profile: str | None = None

    @property
    def settings(self) -> Settings:
        found = dict(self.found)
        if self.profile == "lib":  # a library has every entry point that its code marks
            found.pop("entry", None)
        elif self.profile:
            found.setdefault("entry", "main")
        return Settings(defines=self.defines, include_dirs=tuple(self.include_dirs), **found)


_Effect = Callable[[Command, str], None]


class Tool(NamedTuple):
    switches: Mapping[str, Mapping[str, Any]]  # the settings that each option with no value stands for
    options: Mapping[str, _Effect]  # those that take a value: the next argument, or the rest of their own
    defaults: Mapping[str, Any]
    takes_slashes: bool = False  # `/T` is `-T`


def _define(command: Command, text: str) -> None:
    if match := DEFINE_OPTION.fullmatch(text):
        command.defines[match[1]] = "1" if match[2] is None else match[2]


def _undefine(command: Command, name: str) -> None:
    command.defines.pop(name, None)


def _include(command: Command, folder: str) -> None:
    command.include_dirs.append(folder)


def _entry(command: Command, name: str) -> None:
    command.found["entry"] = name


def _stage(command: Command, name: str) -> None:
    if name in _STAGES:
        command.found["stage"] = Stage(_STAGES[name])


def _model(command: Command, text: str) -> None:
    if match := _MODEL.fullmatch(text):
        command.found["shader_model"] = f"6.{match[1]}"


def _profile(command: Command, text: str) -> None:
    command.profile, _, model = text.partition("_")
    _stage(command, command.profile)
    _model(command, model)


def _hlsl_version(command: Command, year: str) -> None:
    command.found["hlsl_version"] = 2018 if year in ("2016", "2017", "2018") else 2021


def _environment(command: Command, name: str) -> None:
    if name.startswith(("opengl", "vulkan")):
        command.found["target"] = Target(name[:6])


def _language(command: Command, name: str) -> None:
    if name in ("glsl", "hlsl"):
        command.found["language"] = name


def _glsl_version(command: Command, text: str) -> None:
    if match := _GLSL_VERSION.fullmatch(text):
        profile = "es" if match[1] in ("300", "310", "320") else match[2] if int(match[1]) >= 150 else None
        command.found["default_version"] = f"{match[1]} {profile}" if profile else match[1]


def _skip(command: Command, value: str) -> None:
    pass


_VULKAN, _OPENGL = {"target": Target.VULKAN}, {"target": Target.OPENGL}
_DXC_SWITCHES: dict[str, Mapping[str, Any]] = {
    "-spirv": _VULKAN,
    "-enable-16bit-types": {"enable_16bit_types": True},
    "-Zpr": {"matrix_order": "row"},
    "-Zpc": {"matrix_order": "column"},
    **{f"-fvk-use-{each}-layout": {"vulkan_layout": each} for each in ("dx", "gl", "scalar")},
}
_DXC_OUTPUTS = ("-Fo", "-Fh", "-Fc", "-Fd", "-Fe", "-Fi", "-Fre", "-Frs", "-Fsh", "-MF", "-Vn")
DXC = Tool(
    _DXC_SWITCHES,
    {"-T": _profile, "-E": _entry, "-D": _define, "-I": _include, "-HV": _hlsl_version}
    | dict.fromkeys(_DXC_OUTPUTS, _skip),
    {"language": "hlsl", "target": Target.D3D},
    takes_slashes=True,
)
GLSLC = Tool(
    {"-fhlsl-16bit-types": {"enable_16bit_types": True}},
    {"-D": _define, "-I": _include, "-fshader-stage": _stage, "-fentry-point": _entry, "-x": _language}
    | {"--target-env": _environment, "-std": _glsl_version}
    | dict.fromkeys(("-o", "-MF", "-MT"), _skip),
    _VULKAN,
)
GLSLANG = Tool(
    {
        "-D": {"language": "hlsl"},
        "--hlsl-enable-16bit-types": {"enable_16bit_types": True},
        **dict.fromkeys(("-V", "-V100", "-H"), _VULKAN),
        **dict.fromkeys(("-G", "-G100"), _OPENGL),
    },
    {"-I": _include, "-S": _stage, "--target-env": _environment, "--client": _environment}
    | dict.fromkeys(("-D", "--D", "--define-macro"), _define)
    | dict.fromkeys(("-U", "--U", "--undef-macro"), _undefine)
    | dict.fromkeys(("-e", "--entry-point"), _entry)
    | dict.fromkeys(("--sep", "--source-entrypoint"), lambda command, name: command.found.update(source_entry=name))
    | dict.fromkeys(("-o", "--depfile", "--vn", "--variable-name"), _skip)
    | {"--glsl-version": _glsl_version},
    _OPENGL,
)
SHADERMAKE = Tool(
    {},
    dict.fromkeys(("-T", "--profile"), _profile)
    | dict.fromkeys(("-E", "--entryPoint"), _entry)
    | dict.fromkeys(("-D", "--define"), _define)
    | dict.fromkeys(("-m", "--shaderModel"), _model)
    | dict.fromkeys(("-o", "--output", "-O", "--optimization", "-s", "--outputSuffix"), _skip)
    | {"--compilerOptionsDXIL": lambda command, text: _read(DXC, text.split(), command)}
    | {"--compilerOptionsSPIRV": _skip},
    {},
)


def read_command(tool: Tool, arguments: Sequence[str]) -> Command:
    """`arguments` are those after the program's name."""
    command = Command(dict(tool.defaults))
    _read(tool, arguments, command)
    if tool is GLSLANG:  # its `-e` only names the entry point in the SPIR-V, unless the source is HLSL
        renamed, is_hlsl = command.found.pop("entry", None), command.found.get("language") == "hlsl"
        is_hlsl = is_hlsl or any(each.endswith(".hlsl") for each in command.operands)
        command.found["entry"] = command.found.pop("source_entry", None) or (renamed if is_hlsl else None)
    return command


def _read(tool: Tool, arguments: Sequence[str], command: Command) -> None:
    rest = iter(arguments)
    for argument in rest:
        if tool.takes_slashes and argument.startswith("/") and "/" not in argument[1:].partition("=")[0]:
            argument = "-" + argument[1:]
        if argument in tool.switches:
            command.found.update(tool.switches[argument])
        elif not argument.startswith("-"):
            command.operands.append(argument)
        elif argument in tool.options:
            tool.options[argument](command, next(rest, ""))
        elif name := max(_options_starting(tool, argument), key=len, default=None):
            tool.options[name](command, argument[len(name) :].removeprefix("="))


def _options_starting(tool: Tool, argument: str) -> Iterator[str]:
    """A short option's value may follow at once, and a long one's after `=`."""
    return (name for name in tool.options if argument.startswith(name if len(name) <= 3 else f"{name}="))
