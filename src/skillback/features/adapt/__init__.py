"""Fitting skills to the work: feedback, proposals, focus and drift. See docs/adapt.md."""
