"""HLSL's keywords, by the part that they play."""

QUALIFIER = "QUALIFIER"
JUMP = "JUMP"
RECORD = "RECORD"
BUFFER = "BUFFER"
CAST = "_CAST"
OPEN = "_OPEN"
CLOSE = "_CLOSE"
EFFECT = "_EFFECT"
UNSIZED = "_UNSIZED"
NAMELESS = "_NAMELESS"
DECLTYPE = "__decltype"
# The kinds that effects.py gives.
IGNORED_TECHNIQUE = "_IGNORED_TECHNIQUE"
TECHNIQUE = "TECHNIQUE"
GROUP = "GROUP"
PASS = "PASS"
ASSEMBLY = "ASSEMBLY"
COMPILE = "_COMPILE"
STATES = "_STATES"
LIST = "_LIST"
ANNOTATIONS = "_ANNOTATIONS"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INTERPOLATIONS = _words("linear centroid nointerpolation noperspective sample center")
PRIMITIVES = _words("point line triangle lineadj triangleadj")
MESH_ROLES = _words("vertices indices primitives payload")
DIRECTIONS = _words("in out inout")
MATRIX_ORDERS = _words("row_major column_major")
# These may stand before a type wherever it is used.
TYPE_QUALIFIERS = MATRIX_ORDERS | _words("const unorm snorm precise globallycoherent reordercoherent typename")
STORAGE_WORDS = _words("static uniform extern shared groupshared volatile inline export typedef")
QUALIFIERS = INTERPOLATIONS | PRIMITIVES | MESH_ROLES | DIRECTIONS | TYPE_QUALIFIERS | STORAGE_WORDS
# Qualifiers that are also free for use as names.
CONTEXTUAL = MESH_ROLES | _words("sample center precise globallycoherent reordercoherent")

# In the namespace `vk`, for writing SPIR-V by hand.
VULKAN_TEMPLATES = _words(
    "SpirvType SpirvOpaqueType integral_constant Literal ext_result_id ext_type BufferPointer static_pointer_cast"
    " reinterpret_pointer_cast"
)
TECHNIQUES = _words("technique technique10 technique11 fxgroup")
STATE_WORDS = _words("sampler_state stateblock_state")
# The token kind of each word that the grammar knows, qualifiers aside.
KINDS = {
    **{word: word for word in _words("if else for while do switch case default return sizeof")},
    **{word: word for word in _words("namespace using enum template _Static_assert")},
    **dict.fromkeys(_words("break continue discard"), JUMP),
    **dict.fromkeys(_words("struct class interface"), RECORD),
    **dict.fromkeys(_words("cbuffer tbuffer"), BUFFER),
}
# Taken from C++, with no meaning in HLSL.
UNUSED = _words(
    "auto catch char const_cast delete dynamic_cast explicit friend goto long mutable new private protected public"
    " reinterpret_cast short signed static_cast throw try union virtual"
)
RESERVED = (QUALIFIERS - CONTEXTUAL) | UNUSED | set(KINDS)
RESERVED |= _words("true false this void bool int float double unsigned operator register packoffset")
