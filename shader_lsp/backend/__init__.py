"""From the typed tree to an IR, and from that to SPIR-V. It is imported only when a view or a command needs it."""
