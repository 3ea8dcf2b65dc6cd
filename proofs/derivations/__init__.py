"""Corrections computed from their problems, and certified step by step."""
