"""The plain files that other programs read too."""
