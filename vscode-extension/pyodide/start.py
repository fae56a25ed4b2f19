"""Starts the server under Pyodide. worker.ts calls `main`."""

import asyncio
import logging
import marshal
import os
import sys
import zlib
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType

import node

import host_programs
import host_system


class Bundle:
    """Imports the bundled modules from their bytecode. Each keeps its source's place, since tables lie beside that."""

    def __init__(self, folder: str, archive: bytes) -> None:
        self._folder = folder
        self._modules: dict[str, tuple[str, bytes]] = marshal.loads(archive)  # as prepare.py writes it

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        source = os.path.normpath(f"{self._folder}/{self._modules[name][0]}")
        spec = ModuleSpec(name, self, origin=source)
        spec.has_location = True
        if source.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(zlib.decompress(self._modules[module.__name__][1])), vars(module))


class Package:
    """What pkgutil lists a bundled package's modules with."""

    def __init__(self, folder: str) -> None:
        if not os.path.isfile(f"{folder}/__init__.py"):
            raise ImportError(folder)
        self._folder = folder

    def find_spec(self, name: str, target: object = None) -> None:
        return None

    def iter_modules(self, prefix: str = "") -> Iterator[tuple[str, bool]]:
        for name in sorted(os.listdir(self._folder)):
            if os.path.isfile(f"{self._folder}/{name}/__init__.py"):
                yield prefix + name, True
            elif name.endswith(".py") and name != "__init__.py":
                yield prefix + name.removesuffix(".py"), False


def _receive(seconds: float | None) -> bytes | None:
    data = node.receive(seconds)
    return None if data is None else data.to_bytes()


def main(bundle: str, here: str) -> int:
    host_system.install()
    host_programs.install()
    sys.meta_path.insert(0, Bundle(bundle, host_system.read_bytes(f"{here}/modules.bin")))
    sys.path_hooks.append(Package)
    asyncio._set_running_loop(None)  # Pyodide's own would hand each callback to Node, whose turn never comes
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("shader_lsp").setLevel(logging.INFO)

    from pathlib import Path

    import platformdirs

    platformdirs.user_cache_path = lambda name: Path(here, name)  # the parser's tables are there, ready made

    from shader_lsp.server.single_thread import serve

    return serve(_receive, node.send)
