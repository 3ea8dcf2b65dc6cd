"""From syntax to typed formulas: one module for each kind of notation, and `search` to drive them."""
