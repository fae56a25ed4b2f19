"""Instruction selection: the SPIR-V for each IR instruction that does not branch."""
