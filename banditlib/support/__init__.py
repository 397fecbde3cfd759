"""Plumbing that both simulators share. No algorithm is here."""
