"""One module for each command. Each returns the exit status."""
