"""Lowers what a shader shares with the pipeline: entry points, stage inputs and outputs, and bound resources."""
