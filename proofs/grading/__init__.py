"""Marks as a policy over verdicts. There is no mathematics here."""
