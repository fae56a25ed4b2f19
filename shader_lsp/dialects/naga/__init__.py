"""Plain WGSL in a project that compiles it with naga, as wgpu does."""
