"""Kudos, reprimands, proposals and tensions: the rules of the feedback ledger."""
