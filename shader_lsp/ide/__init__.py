"""One module for each thing that an editor or the command line can ask: an analysis in, plain data out."""
