"""The features of the text around a document's programs, joined with those of the programs."""
