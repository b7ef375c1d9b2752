"""Numerical optimisation over a range that may span thousands of orders of magnitude."""

from mpmath import iv, mp

from tests.properties.evaluator import OutOfReach, ends

GRID, REFINEMENTS = 8, 22


def middle(x):
    low, high = ends(x)
    if high - low > abs(low) / 10**6 + mp.ldexp(1, -mp.prec // 2):
        raise OutOfReach
    return (low + high) / 2


def least(objective, top, *, whole):
    """The pair (value, place) at the minimum over [1, top]: a grid in log log x, then golden sections."""
    seen = {}

    def value(u):
        x = top if u >= reach else mp.exp(u)
        x = mp.nint(x) if whole else x
        if x not in seen:
            seen[x] = middle(objective(iv.mpf(x)))
        return seen[x]

    reach = mp.log(top)
    grid = sorted({*spread(reach), *spread(min(reach, mp.prec)), *(max(reach - j, 0) for j in (0.01, 1, 3))})
    best = min(range(len(grid)), key=lambda i: value(grid[i]))
    narrow(value, grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)])
    return min((found, x) for x, found in seen.items())


def spread(reach):
    return [0, *((1 + reach) ** (mp.mpf(j) / GRID) - 1 for j in range(1, GRID)), reach]


def narrow(value, low, high):
    """Visit the points of a golden-section search."""
    inner = high - (high - low) / mp.phi
    for _ in range(REFINEMENTS):
        other = low + high - inner
        left, right = sorted((inner, other))
        low, high, inner = (low, right, left) if value(left) <= value(right) else (left, high, right)
