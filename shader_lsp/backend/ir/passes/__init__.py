"""Steps that complete a lowered program, so that Vulkan can take it."""
