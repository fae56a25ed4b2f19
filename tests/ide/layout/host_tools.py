"""Builds and runs host code with the real tools, strictly. `.ci/install-tools` fetches those that a system lacks."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.programs import require_program, unavailable

_STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
_SUFFIXES = {"rust": "rs", "csharp": "cs", "typescript": "ts", "numpy": "py"}
# Neither Debian 12 nor conda-forge has these two. The stand-ins have the same sizes and alignments.
_GLAM = """
    macro_rules! types { ($($name:ident $scalar:ty, $count:literal, $align:literal;)*) => { $(
        #[derive(Clone, Copy, Debug)] #[repr(C, align($align))] pub struct $name(pub [$scalar; $count]);
    )* } }
    types! {
        Vec2 f32, 2, 4; Vec3 f32, 3, 4; Vec4 f32, 4, 16; Mat2 f32, 4, 16; Mat3 f32, 9, 4; Mat4 f32, 16, 16;
        DVec3 f64, 3, 8; IVec2 i32, 2, 4; UVec3 u32, 3, 4;
    }
    impl Vec4 { pub fn new(x: f32, y: f32, z: f32, w: f32) -> Self { Self([x, y, z, w]) } }
"""
_UNITY = """
    namespace UnityEngine {
        public struct Vector2 { public float x, y; }
        public struct Vector3 { public float x, y, z; }
        public struct Vector4 { public float x, y, z, w; }
        public struct Vector2Int { public int x, y; }
        public struct Matrix4x4 { public Vector4 a, b, c, d; }
    }
"""


class BuildError(AssertionError):
    pass


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False, **options)
    if done.returncode:
        raise BuildError(done.stderr + done.stdout)
    return done.stdout


def _installed(pattern):
    prefix = os.environ.get("HOST_TOOLS")
    return (prefix and next(Path(prefix).glob(pattern), None)) or unavailable(pattern.rpartition("/")[2])


@cache
def _crates():
    """The folder lasts for as long as its object does."""
    folder, rustc = TemporaryDirectory(), [require_program("rustc"), "--crate-type=lib", "--cap-lints=allow"]
    bytemuck = _installed("usr/share/cargo/registry/bytemuck-*") / "src/lib.rs"
    run(*rustc, "--edition=2018", "--crate-name=bytemuck", bytemuck, "--out-dir", folder.name)
    run(*rustc, "--edition=2021", "--crate-name=glam", "-", "--out-dir", folder.name, input=_GLAM)
    return folder


def _mono(*arguments):
    program = _installed("usr/bin/mono-sgen")
    places = {"MONO_CFG_DIR": program.parents[2] / "etc", "LD_LIBRARY_PATH": program.parents[1] / "lib"}
    return run(program, *arguments, env={**os.environ, **places})


def compiled(host, text, folder, crates=False):
    """What the program prints. Raises BuildError."""
    source, program = folder / f"main.{_SUFFIXES.get(host, host)}", folder / "main.exe"
    source.write_text(text + _UNITY * ("UnityEngine." in text), "utf-8")
    if host == "numpy":
        return run(sys.executable, "-Werror", source)
    if host == "csharp":
        flags = ["-langversion:7.2", "-warnaserror", f"-doc:{folder / 'main.xml'}", "-nowarn:1591"]
        _mono(_installed("usr/lib/mono/4.5/mcs.exe"), *flags, source, f"-out:{program}")
        return _mono(program)
    if host == "typescript":
        flags = ["--strict", "--noUnusedParameters", "--skipLibCheck", "--target", "es2020", "--module", "commonjs"]
        (console := folder / "console.d.ts").write_text("declare const console: { log(it: unknown): void };")
        node, tsc = require_program("node"), _installed("node_modules/typescript/bin/tsc")
        run(node, tsc, *flags, "--lib", "es2020", source, console, cwd=folder)
        return run(node, source.with_suffix(".js"))
    compiler, *flags = {
        "c": ["cc", "-std=c11", *_STRICT],
        "cpp": ["c++", "-std=c++11", *_STRICT],
        "rust": ["rustc", "--edition=2021", "-Dwarnings", "-Adead_code"],
    }[host]
    if "glm::" in text or "DirectX::" in text:
        flags += ["-isystem", _installed("usr/include/glm").parent]
    if crates:
        flags += ["-L", _crates().name, "--extern", "bytemuck", "--extern", "glam"]
    run(require_program(compiler), *flags, source, "-o", program)
    return run(program)
