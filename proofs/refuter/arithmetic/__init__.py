"""Numbers that never lie: exact rationals, balls, and the symbolic numbers built over them."""
