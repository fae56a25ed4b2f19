"""Checks that the stages of a pipeline fit together."""
