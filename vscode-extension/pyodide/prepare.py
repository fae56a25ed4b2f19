"""Does ahead what would slow each start: compiles to bytecode, and builds the parser's tables.

It runs under Pyodide itself, since bytecode belongs to one version of Python.
"""

import marshal
import os
import sys
import zipfile
import zlib
from importlib.util import MAGIC_NUMBER
from pathlib import Path

_UNUSED = ("_pyrepl", "doctest", "pdb", "pydoc", "sqlite3", "unittest", "wsgiref", "xmlrpc")
_UNCHECKED = b"\x01" + bytes(11)  # a header by which the source is not looked for


def _code(source: bytes, name: str, *, has_docs: bool = True) -> bytes:
    return marshal.dumps(compile(source, name, "exec", dont_inherit=True, optimize=0 if has_docs else 2))


def _pyc(source: bytes, name: str) -> bytes:
    return MAGIC_NUMBER + _UNCHECKED + _code(source, name, has_docs=False)


def _compile_library(sources: Path, output: Path) -> None:
    """Ours that come before the bundle can be imported go in with it. The .vsix is compressed, so this is not."""
    (library,) = (each for each in sys.path if each.endswith(".zip"))
    with zipfile.ZipFile(library) as given, zipfile.ZipFile(output, "w") as made:
        files = {name: given.read(name) for name in given.namelist() if not name.startswith(_UNUSED)}
        files |= {name: (sources / name).read_bytes() for name in ("start.py", "host_system.py", "host_programs.py")}
        for name, data in files.items():
            if name.endswith(".py"):
                made.writestr(zipfile.ZipInfo(f"{name}c"), _pyc(data, name))
            else:
                made.writestr(zipfile.ZipInfo(name), data)


def _compile_bundle(bundle: Path, output: Path) -> None:
    modules = {}
    for path in sorted(bundle.glob("**/*.py")):
        place = path.relative_to(bundle).as_posix()
        name = place.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        if name != "__main__":
            modules[name] = place, zlib.compress(_code(path.read_bytes(), place))
    output.write_bytes(marshal.dumps(modules))


def _build_tables(bundle: Path, output: Path) -> None:
    os.environ["XDG_CACHE_HOME"] = str(output)
    sys.path.append(str(bundle))
    from shader_lsp.syntax.parsing.tables import GRAMMARS, load_tables

    for grammar in GRAMMARS.glob("*.lark"):
        load_tables(grammar.stem)


def main(extension: str) -> None:
    sys.dont_write_bytecode = True
    root = Path(extension)
    output = root / "dist/pyodide"
    _compile_library(root / "pyodide", output / "python_stdlib.zip")
    _compile_bundle(root / "bundled", output / "modules.bin")
    _build_tables(root / "bundled", output)
