"""Definitions, references, the call hierarchy and the outline."""
