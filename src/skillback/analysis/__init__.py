"""Pure functions over events and skill text. Nothing here reads a file of the user's."""
