"""One module for each group of requests. Each translates in, calls a feature, and translates out."""
