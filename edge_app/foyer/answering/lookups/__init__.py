"""One module for each thing that an answer can look up."""
