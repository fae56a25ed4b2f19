"""Unreal Engine's shader files."""
