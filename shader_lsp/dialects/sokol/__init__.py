"""The input of sokol-shdc: GLSL in `@vs`, `@fs`, `@cs` and `@block` sections."""
