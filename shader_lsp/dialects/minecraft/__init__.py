"""Minecraft's shader packs, as Iris and OptiFine load them."""
