"""Writes the IR as SPIR-V for Vulkan: a binary, and a listing that `spirv-as` reads."""
