// What Colorwheel declares in its programs.

// Applies the instance's material to a sampled colour.
void clrwl_computeFragment(vec4 sampled, out vec4 color, out vec2 light, out float occlusion, out vec4 overlay) {
    color = overlay = sampled;
    light = vec2(0.0);
    occlusion = 1.0;
}
