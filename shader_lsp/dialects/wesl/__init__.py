"""WESL: WGSL with `import`, paths such as `package::lights::sun`, and `@if`."""
