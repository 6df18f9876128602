"""Changes some cells of an author's table, in its own file, and leaves the rest of that file as it was."""
