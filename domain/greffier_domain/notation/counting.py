"""In how many ways dice make each total. A list of ways starts at the lowest total, and has no gap.

Such a list is the coefficients of a polynomial: one die is (1 - x**sides) / (1 - x), and a sum of dice is a product.
A step is about one addition of large numbers.
"""

from itertools import accumulate
from math import comb

from greffier_domain.support.pacing import give_way

Ways = list[int]

_BITS_AT_ONCE = 200_000


def ways_of_all(count: int, sides: int) -> Ways:
    """The logarithmic derivative of the product gives each coefficient from sums of the earlier ones."""
    ways, earlier, by_remainder = [1], 0, [0] * sides
    for total in range(1, count * (sides - 1) + 1):
        earlier += ways[-1]
        by_remainder[(total - 1) % sides] += ways[-1]
        ways.append(count * (earlier - sides * by_remainder[total % sides]) // total)
    return ways


def ways_of_highest(count: int, sides: int, kept: int) -> Ways:
    """Sorts the rolls by the face of the lowest die kept, and by how many dice are above that face.

    The dice above make a power of one smaller die. Its numerator has few terms, and dividing by (1 - x) is a running
    sum that every face shares.
    """
    dropped = count - kept
    ways = [0] * (kept * sides)
    # For each face, from 0: how the other dice can fall with none above it, and only dropped ones below.
    others = [(face + 1) ** dropped for face in range(sides)]
    all_below = [face ** (dropped + 1) for face in range(sides)]
    for above in reversed(range(kept)):
        give_way()
        ways = list(accumulate(ways))
        too_many_below = comb(count - above - 1, dropped)
        others = [(face + 1) * others[face] - too_many_below * all_below[face] for face in range(sides)]
        for term in range(above + 1):
            factor = (-1) ** term * comb(above, term) * comb(count, above)
            first = above + term * (sides - 1)
            places = slice(first, first + (kept - term) * sides, kept - term)
            ways[places] = [found + factor * more for found, more in zip(ways[places], others, strict=True)]
    return ways[: kept * (sides - 1) + 1]


def ways_of_sum(first: Ways, second: Ways) -> Ways:
    """Each list is packed into one integer, with room between its numbers, so that one product convolves them."""
    give_way()
    width = (sum(first) * sum(second)).bit_length() // 8 + 1
    left, right = (int.from_bytes(b"".join(n.to_bytes(width) for n in ways)) for ways in (first, second))
    product = _product(left, right).to_bytes(width * (len(first) + len(second) - 1))
    return [int.from_bytes(product[at : at + width]) for at in range(0, len(product), width)]


def _product(left: int, right: int) -> int:
    """Karatsuba's first steps are taken here, since one product of large numbers would stop every other thread."""
    if (half := max(left, right).bit_length() // 2) < _BITS_AT_ONCE // 2 or not (left and right):
        give_way()
        return left * right
    (a, b), (c, d) = ((number >> half, number & ((1 << half) - 1)) for number in (left, right))
    high, low = _product(a, c), _product(b, d)
    return (high << 2 * half) + ((_product(a + b, c + d) - high - low) << half) + low


def steps_of_highest(sides: int, kept: int) -> int:
    return 3 * sides * kept * (kept + 3)


def steps_of_sum(first: int, second: int, rolls: int) -> int:
    """For lists of these lengths. Python multiplies by Karatsuba's method, in digits of 30 bits."""
    short, long = sorted(length * (rolls.bit_length() + 8) // 30 + 1 for length in (first, second))
    return 8 * (first + second) + long * int(short**0.585) // 5
