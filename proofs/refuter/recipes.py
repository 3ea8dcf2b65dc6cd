"""The sizes and the kinds of numbers that each round of the search tries."""

from proofs.refuter.arithmetic.dice import Style
from proofs.refuter.building.builder import Recipe

QUICK = (
    Recipe((1,), Style.WHOLE),  # most slips show here, and then leave little to shrink
    Recipe((3, 2), Style.GENERIC, shuffled=False),
    Recipe((1, 2), Style.GRID, shuffled=False),
    Recipe((2, 3), Style.WHOLE, mixed=True, shuffled=False),
    Recipe((1, 2), Style.BITS),
    Recipe((1,), Style.GENERIC),
)
THOROUGH = (
    Recipe((2, 3), Style.GENERIC),
    Recipe((1,), Style.GRID),
    Recipe((2,), Style.GRID),
    Recipe((3, 2, 1), Style.WHOLE),
    Recipe((1, 2), Style.TIES, shuffled=False),
    Recipe((2,), Style.GENERIC),
    Recipe((2, 1), Style.TIES, shuffled=False),
    Recipe((1, 2), Style.NEAR),
    Recipe((3,), Style.GRID, mixed=True),
    Recipe((1,), Style.LANDMARKS),
    Recipe((2, 1), Style.BITS),
    Recipe((4, 2), Style.GENERIC),
    Recipe((1, 2), Style.WIDE),
    Recipe((1,), Style.EXTREME),
    Recipe((2, 3), Style.POSITIVE, mixed=True),
    Recipe((1, 3), Style.GENERIC),
    Recipe((2,), Style.LANDMARKS, mixed=True),
    Recipe((5, 2), Style.WHOLE, mixed=True),
    Recipe((2, 1), Style.EXTREME, mixed=True),
    Recipe((2,), Style.UNIT, mixed=True),
    Recipe((4, 3), Style.BITS, mixed=True),
    Recipe((2, 3), Style.TIES, mixed=True),
)
AIMED = (
    Recipe((1,), Style.WHOLE),
    Recipe((2, 3), Style.GENERIC),
    Recipe((5, 2), Style.WHOLE),
    Recipe((2,), Style.GRID),
    Recipe((1, 2), Style.GENERIC),
    Recipe((3, 2), Style.TIES),
    Recipe((2,), Style.WHOLE, mixed=True),
    Recipe((1,), Style.NEAR),
    Recipe((4, 3), Style.GENERIC),
    Recipe((8, 1), Style.WHOLE),
)
SMALL = tuple(recipe for recipe in THOROUGH if max(recipe.sizes) <= 2)
LARGE = (
    Recipe((6, 2), Style.POSITIVE),
    Recipe((5, 4), Style.GRID),
    Recipe((8, 1), Style.WHOLE),
    Recipe((12, 1), Style.UNIT),
    Recipe((30, 2), Style.POSITIVE),
)
SQUARE = (Recipe((2,), Style.WHOLE), Recipe((3,), Style.WHOLE), Recipe((4,), Style.WHOLE), Recipe((6,), Style.WHOLE))
ROUGH = (Recipe((1,), Style.BITS), Recipe((1,), Style.GRID), Recipe((2,), Style.BITS)) * 8
DEGENERATE = (Recipe((1, 2), Style.TIES, shuffled=False), Recipe((2, 1), Style.TIES, shuffled=False)) * 6
