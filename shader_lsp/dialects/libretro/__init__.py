"""RetroArch's `.slang` shaders: GLSL for Vulkan, split at `#pragma stage`. They are not in the Slang language."""
