"""How DXC lays out buffers in memory, for D3D and for Vulkan."""
