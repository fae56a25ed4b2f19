"""Decides what a file is analysed as: its language, stage, variant, preludes and includer."""
