"""GLSL, desktop and ES, for OpenGL and Vulkan."""
