"""Layouts that must agree and may drift apart: a header that C++ shares, and copies of one struct."""
