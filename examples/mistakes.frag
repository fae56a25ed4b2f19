#version 330 core

// This shader is wrong on purpose: run `shader-lsp check` on it.

uniform vec3 tint;
in vec2 uv;
out vec4 fragColor;

void main() {
    vec3 color = normalise(tint);
    tint = color * uv.z;
    fragColor = vec4(mix(color, uv, 0.5), 1.0)
}
