"""What kind of work a built-in does, by its `operation`. One that is not known here may do anything."""

import re
from functools import lru_cache

from shader_lsp.semantics.constants.builtin_values import can_evaluate

_SAMPLES = re.compile(
    r"(?:sparseT|t)exture(?!Size|Query|Samples$|Num|Dimensions|Load|Store|Barrier)|Sample|Gather|tex(?:[123]D|CUBE|RECT)"
)
_NEEDS_NO_DERIVATIVE = re.compile("Lod|Level|Grad|Gather|BaseClamp|lod|grad")
_FETCHES = re.compile(
    r"(?:sparseT|t)exelFetch|(?:sparseI|i)mageLoad|textureLoad|subpassLoad|Load[234]?$|fragment\w*Fetch"
)
_ACROSS_INVOCATIONS = re.compile(
    r"dFd|fwidth|(?!.*Barrier)subgroup|Wave|Quad|ballot|\w*Invocations|textureQueryLod|CalculateLevelOfDetail"
)
_ONLY_READS = re.compile(
    r"(?:texture|image)(?:Size|Samples|Query|Num|Dimensions)|GetDimensions|arrayLength|interpolateAt|(?:un)?pack"
    r"|dot|modf|frexp|sincos|and$|or$|dst|lit|mul$|splitDouble|asdouble|f16tof32|f32tof16|quantizeToF16|nonuniform"
    r"|(?:extract|insert)Bits|uaddCarry|usubBorrow|[ui]mulExtended|\w+BitsTo|D3DCOLOR|AddUint64|msad4|sdf_to|screen_uv"
    r"|DispatchRays|(?:World|Object)Ray|ObjectToWorld|WorldToObject|(?:Primitive|Instance|Geometry)I"
)
_TRANSCENDENTAL = re.compile(r"a?(?:sin|cos|tan)h?|sincos|pow|exp2?|log(?:2|10)?|(?:inverse)?sqrt")
_BARRIER = re.compile(r"[bB]arrier|workgroupUniformLoad")


def samples(operation: str) -> bool:
    """Whether it reads a texture through a sampler."""
    return _SAMPLES.match(operation) is not None


def fetches(operation: str) -> bool:
    """Whether it reads a texel or an element with no sampler."""
    return _FETCHES.match(operation) is not None


def is_transcendental(operation: str) -> bool:
    return _TRANSCENDENTAL.fullmatch(operation) is not None


def is_barrier(operation: str) -> bool:
    return _BARRIER.search(operation) is not None


@lru_cache(maxsize=1024)
def is_convergent(operation: str) -> bool:
    """Whether its result may depend on which invocations run it together."""
    if samples(operation):
        return _NEEDS_NO_DERIVATIVE.search(operation) is None
    return _ACROSS_INVOCATIONS.match(operation) is not None or not only_reads(operation)


@lru_cache(maxsize=1024)
def only_reads(operation: str) -> bool:
    """Whether it changes nothing but its `out` arguments, and the same arguments and memory give the same result."""
    patterns = (_SAMPLES, _FETCHES, _ACROSS_INVOCATIONS, _ONLY_READS)
    return can_evaluate(operation) or any(each.match(operation) for each in patterns)
