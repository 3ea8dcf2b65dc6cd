"""The exact global minimum of a piecewise quadratic function under piecewise linear constraints.

A quadratic that is bounded below on a polyhedron attains its infimum there (Frank–Wolfe), at a point that is
stationary within some face. So it is enough to look at the stationary points of every face of every cell.
"""

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from proofs.refuter.arithmetic import pieces, polyhedra
from proofs.refuter.arithmetic.matrices import Matrix, dot, identity, null_space, tabulate
from proofs.refuter.arithmetic.polyhedra import Polyhedron
from proofs.refuter.arithmetic.scalars import ONE, ZERO, Scalar
from proofs.refuter.arithmetic.spectra import pivots_positive
from proofs.refuter.arithmetic.truth import NoValueError, UnknownError


class Solution(NamedTuple):
    least: Scalar  # the infimum, which may be ±∞
    regions: list[Polyhedron]  # where it is attained


def _free_directions(region: Polyhedron) -> list[list[fmpq]]:
    return null_space(region.zero, region.width) if region.zero else identity(region.width).lines()


def _is_bounded_below(form: Matrix, region: Polyhedron) -> bool:
    free = _free_directions(region)
    pulled = [[dot(row, d) for row in form.lines()] for d in free]
    curvature = tabulate(len(free), len(free), lambda i, j: dot(pulled[i], free[j]))
    if pivots_positive(curvature, strictly=True):
        return True
    rays = Polyhedron(
        region.width,
        zero=tuple([*row[:-1], ZERO] for row in region.zero),
        nonnegative=tuple([*row[:-1], ZERO] for row in region.positive),
    )
    if pivots_positive(curvature, strictly=False):
        # Along a flat ray the slope is the same from every point of the region.
        inside = [*(polyhedra.point(region) or ()), ONE]
        flat = rays._replace(zero=(*rays.zero, *([*row[:-1], ZERO] for row in pulled)))
        return polyhedra.point(flat.cut([*(dot(row, inside) for row in form.lines()[:-1]), ZERO], -1)) is None
    axes = identity(region.width + 1).lines()[:-1]
    escapes = [ray for axis in axes for side in (1, -1) if (ray := polyhedra.point(rays.cut(axis, side)))]
    if any(dot(ray, [dot(row, ray) for row in form.lines()]) < 0 for ray in escapes):
        return False
    if escapes:
        raise UnknownError
    return True


def _faces(region: Polyhedron) -> Iterator[Polyhedron]:
    """The faces on the boundary, each closed."""
    for count in range(1, min(region.width, len(region.positive)) + 1):
        for active in combinations(region.positive, count):
            yield Polyhedron(region.width, (*region.zero, *active), (), region.positive)


def _stationary(form: Matrix, region: Polyhedron) -> tuple[fmpq, Polyhedron] | None:
    level = [[dot(row, d) for row in form.lines()] for d in _free_directions(region)]
    region = region._replace(zero=(*region.zero, *level))
    found = polyhedra.point(region)
    if found is None:
        return None
    found.append(ONE)
    return dot(found, [dot(row, found) for row in form.lines()]), region


def minimise(width: int, objective: Callable[[list[Scalar]], Scalar | None], continuous: bool) -> Solution:
    """`objective` gives None where the constraints fail.

    `continuous` vouches that it is, and that the constraints are closed: each face of a cell is then a cell too.
    """
    attained: list[tuple[fmpq, Polyhedron]] = []
    approached: list[Scalar] = []
    for cell, value in pieces.cells(width, objective):
        if cell.loose or isinstance(value, NoValueError):
            raise UnknownError
        if value is None:
            continue
        form = pieces.quadratic_form(pieces.monomials(value, width), width)
        if not _is_bounded_below(form, cell.region):
            return Solution(-math.inf, [])
        if found := _stationary(form, cell.region):
            attained.append(found)
        if not continuous:
            approached += [found[0] for face in _faces(cell.region) if (found := _stationary(form, face))]
    least = min([value for value, _ in attained] + approached, default=math.inf)
    return Solution(least, [region for value, region in attained if value == least])


def single_point(region: Polyhedron) -> list[fmpq] | None:
    """The only point of a region cut out by equations and strict inequalities; None if it has more."""
    return None if _free_directions(region) else polyhedra.point(region)
