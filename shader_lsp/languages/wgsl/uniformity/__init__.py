"""Uniformity analysis: derivatives, barriers and subgroup functions must be reached by all invocations together.

With `semantics/flow/uniformity.py`, `flow.py` builds a graph of what depends on what for one function, and
boils it down to `Tags`. A caller is analysed with its callees' tags alone. `chains.py` words the findings.
"""
