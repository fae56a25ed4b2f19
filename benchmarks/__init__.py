"""Times shader-lsp beside glslang. `python -m benchmarks --help` says how; docs/performance.md has the results."""
