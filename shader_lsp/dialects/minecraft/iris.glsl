// What Iris, and the mods that build on it, declare before a program.

#ifdef IRIS_FEATURE_FADE_VARIABLE
// How far the chunk has faded in, from 0 to 1.
uniform float mc_chunkFade;
#endif

#ifdef DISTANT_HORIZONS
// The kind of the block: one of the DH_BLOCK_ macros.
uniform int dhMaterialId;
#endif

#ifdef HAS_COLORWHEEL
// Applies the instance's material to a sampled colour.
void clrwl_computeFragment(vec4 sampled, out vec4 color, out vec2 light, out float occlusion, out vec4 overlay) {
    color = overlay = sampled;
    light = vec2(0.0);
    occlusion = 1.0;
}
#endif
