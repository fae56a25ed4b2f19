"""Built-ins, keywords and extensions as text tables, and the modules that read them."""
