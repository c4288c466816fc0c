"""British and Irish grid references, and their points in WGS 84."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from sequela.ontology.errors import SequelaError

if TYPE_CHECKING:
    from pyproj import Transformer

Grid = Literal["british", "irish", "itm"]
Point = tuple[float, float]
"""Latitude and longitude."""


class _System(NamedTuple):
    projection: int
    shift: int | None
    """EPSG's codes. The shift to WGS 84 is named, so that PROJ never picks one that needs a file from the network."""
    eastings: tuple[int, int]
    northings: tuple[int, int]


_SYSTEMS: dict[str, _System] = {
    "british": _System(27700, 1314, (0, 700_000), (0, 1_300_000)),
    "irish": _System(29903, 1954, (0, 400_000), (0, 500_000)),
    "itm": _System(2157, None, (400_000, 800_000), (500_000, 1_000_000)),
}
_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"  # five rows of five, from the north-west
_TETRADS = "ABCDEFGHIJKLMNPQRSTUVWXYZ"  # five columns of five, from the south-west
_LONGEST = 80
_DECIMALS = 6

_PREAMBLE = (
    r"(?:(?:centred|centered|centre|around|about|approx|area|at|on|ca?|ngr|gr|osgb|os|bng|igr|national|irish|grid"
    r"|reference|ref)\b[\s.:]*)*"
)
_REFERENCE = re.compile(
    rf"{_PREAMBLE}(?P<letters>[a-z]{{1,2}})[\s./-]*(?P<east>[0-9]+)(?:[\s,./-]+(?P<north>[0-9]+))?"
    r"\s*(?:(?P<quarter>[ns][ew])|(?P<tetrad>[a-z]))?",
    re.IGNORECASE,
)


class Square(NamedTuple):
    """What a reference names. The easting and northing are those of its south-west corner."""

    grid: Grid
    easting: int
    northing: int
    metres: int
    """The length of its side, which is the reference's precision."""

    @property
    def centre(self) -> Point | None:
        return from_easting_northing(self.easting + self.metres / 2, self.northing + self.metres / 2, self.grid)


def locate(reference: str) -> Point | None:
    """The centre of the square, or None if this is no grid reference."""
    found = square(reference)
    return found.centre if found else None


def square(reference: str) -> Square | None:
    """Reads "NT 2515 7350", "nt251735", "NGR SK97/71", the sheet "NT27SE", the tetrad "SK97Q" and "O 159 346"."""
    found = _REFERENCE.fullmatch(reference.strip().strip("()[].,; ")) if len(reference) <= _LONGEST else None
    if not found or not (corner := _corner(found["letters"].upper())):
        return None
    east, north = found["east"], found["north"]
    if north is None:
        east, north = east[: len(east) // 2], east[len(east) // 2 :]
    if len(east) != len(north) or len(east) > 5:
        return None
    grid, easting, northing = corner
    metres = 10 ** (5 - len(east))
    easting, northing = easting + int(east) * metres, northing + int(north) * metres
    if part := (found["quarter"] or found["tetrad"] or "").upper():
        if metres != 10_000 or not (found["quarter"] or part in _TETRADS):
            return None
        column, row = (part[1] == "E", part[0] == "N") if found["quarter"] else divmod(_TETRADS.index(part), 5)
        metres = 5000 if found["quarter"] else 2000
        easting, northing = easting + column * metres, northing + row * metres
    return Square(grid, easting, northing, metres) if _is_on(grid, easting, northing) else None


@lru_cache(maxsize=1000)
def from_easting_northing(easting: float, northing: float, grid: str = "british") -> Point | None:
    """Both are in metres; "itm" is Irish Transverse Mercator. None off the grid, and for 0, 0, which means unknown."""
    if grid not in _SYSTEMS:
        raise SequelaError(f"{grid!r} is not a grid; use {', '.join(_SYSTEMS)}")
    if not _is_on(grid, easting, northing) or easting == northing == 0:
        return None
    point = easting, northing
    for step in _steps(grid):
        point = step.transform(*point)
    return round(point[0], _DECIMALS), round(point[1], _DECIMALS)


def _corner(letters: str) -> tuple[Grid, int, int] | None:
    """Of a 100 km square. Some databases put an I before the Irish grid's one letter."""
    if len(letters) == 2 and letters[0] == "I":
        letters = letters[1]
    if not set(letters) <= set(_LETTERS):
        return None
    row, column = divmod(_LETTERS.index(letters[-1]), 5)
    if len(letters) == 1:
        return "irish", column * 100_000, (4 - row) * 100_000
    outer_row, outer_column = divmod(_LETTERS.index(letters[0]), 5)
    return "british", ((outer_column - 2) * 5 + column) * 100_000, ((3 - outer_row) * 5 + 4 - row) * 100_000


def _is_on(grid: str, easting: float, northing: float) -> bool:
    _, _, (west, east), (south, north) = _SYSTEMS[grid]
    return west <= easting < east and south <= northing < north


@cache
def _steps(grid: str) -> "list[Transformer]":
    from pyproj import CRS, Transformer

    system = _SYSTEMS[grid]
    projected = CRS.from_epsg(system.projection)
    shifts = [Transformer.from_pipeline(f"EPSG:{system.shift}")] if system.shift else []
    return [Transformer.from_crs(projected, projected.geodetic_crs), *shifts]
