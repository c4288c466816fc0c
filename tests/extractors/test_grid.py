import math

import pytest

from sequela.extractors.archaeology import grid
from sequela.ontology.errors import SequelaError


def metres_apart(one, other):
    return 111_200 * math.hypot(one[0] - other[0], (one[1] - other[1]) * math.cos(math.radians(one[0])))


@pytest.mark.parametrize(
    ("reference", "point", "within"),
    [
        ("SU 1224 4219", (51.17886, -1.82621), 20),  # Stonehenge
        ("NN 166 712", (56.79685, -5.00351), 80),  # Ben Nevis
        ("HU 457 236", (59.9953, -1.1821), 80),  # the broch of Mousa
        ("O 007 727", (53.69473, -6.47554), 80),  # Newgrange
        ("V 803 844", (51.99945, -9.74269), 80),  # Carrauntoohil
    ],
)
def test_known_places(reference, point, within):
    assert metres_apart(grid.locate(reference), point) < within


@pytest.mark.parametrize(
    "written", ["NT251735", "nt 251 735", "NT251 735", "NT 251735", "NGR: NT 251/735", "(centred on NT 251, 735)."]
)
def test_spellings(written):
    assert grid.square(written) == ("british", 325100, 673500, 100)


@pytest.mark.parametrize(
    ("written", "square"),
    [
        ("SK 97", ("british", 490000, 370000, 10_000)),
        ("SK 97123 71456", ("british", 497123, 371456, 1)),
        ("NT27SE", ("british", 325000, 670000, 5000)),
        ("SK97Q", ("british", 496000, 370000, 2000)),
        ("SV 0001 0002", ("british", 10, 20, 10)),
        ("IJ 33 74", ("irish", 333000, 374000, 1000)),
    ],
)
def test_precision(written, square):
    assert grid.square(written) == square


@pytest.mark.parametrize(
    "written", ["", "NT", "NT 12345", "NT 12 345", "ZZ 123 456", "I 123 456", "NT 1", "SK97O", "5"]
)
def test_what_is_no_reference(written):
    assert grid.locate(written) is None


def test_the_point_is_the_centre_of_the_square():
    assert grid.locate("NT 25 73") == grid.from_easting_northing(325500, 673500)


def test_the_two_irish_grids_agree():
    old, new = grid.from_easting_northing(315904, 234671, "irish"), grid.from_easting_northing(715830, 734697, "itm")
    assert metres_apart(old, new) < 2


def test_numbers_that_are_no_position():
    assert [grid.from_easting_northing(*pair) for pair in ((0, 0), (-5, 100), (9e5, 100), (math.nan, 1))] == [None] * 4
    with pytest.raises(SequelaError, match="use british, irish, itm"):
        grid.from_easting_northing(1, 1, "french")
