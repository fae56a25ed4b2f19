"""Mesa's Vulkan driver for the CPU. It runs in another process, so a module that crashes it fails only its own test."""

import os
import pickle
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from threading import Timer

from tests.support.programs import unavailable

_PATIENCE = 120  # seconds; wrong code may loop for ever


def installed(pattern, what):
    """A file of the installation that .ci/environment names."""
    prefix = os.environ.get("VULKAN_PREFIX")
    return (prefix and next(Path(prefix).glob(pattern), None)) or unavailable(what)


class Lavapipe:
    def __init__(self):
        if not find_spec("vulkan"):
            unavailable("the Python package 'vulkan'")
        self._environment = {
            **os.environ,
            "VK_DRIVER_FILES": str(installed("share/vulkan/icd.d/lvp_icd*.json", "lavapipe")),
            "LD_LIBRARY_PATH": str(installed("lib/libvulkan.so.1", "the Vulkan loader").parent),
            "MESA_SHADER_CACHE_DISABLE": "true",
        }
        self._process = None

    def run(self, module, buffers, overrides=None):
        """`overrides` has four bytes for each specialization constant's id."""
        return self._ask("run", module, buffers, overrides or {})

    def draw(self, scene):
        """`painter.Painter.draw` says what a scene has."""
        return self._ask("draw", scene)

    def _ask(self, *request):
        if self._process is None:
            command = [sys.executable, Path(__file__).with_name("dispatcher.py")]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._process = subprocess.Popen(command, env=self._environment, **pipes)
        watchdog = Timer(_PATIENCE, self._process.kill)
        watchdog.start()
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except EOFError:
            self.close()
            raise AssertionError("the driver crashed or hung") from None
        finally:
            watchdog.cancel()

    def close(self):
        if self._process:
            self._process.communicate()
            self._process = None
