"""The interpreter settings that analysis needs. They hold for the whole process, so only entry points set them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from shader_lsp.source.deep_stack import deep_recursion

# Trees are many small objects with next to no cycles; the default thresholds would walk them again and again.
# The first number bounds the usual pause, which a hover may have to wait for.
_GC_THRESHOLDS = 150_000, 15, 10


@contextmanager
def analysis_runtime() -> Iterator[None]:
    """Raises the recursion limit and the collector's thresholds, and restores both."""
    thresholds = gc.get_threshold()
    gc.set_threshold(*_GC_THRESHOLDS)
    try:
        with deep_recursion():
            yield
    finally:
        gc.set_threshold(*thresholds)
