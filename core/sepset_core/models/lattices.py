"""The `lattice` of an Ising model's document."""

import math
from typing import Any

import numpy as np

from sepset_core.errors import InvalidModel, shown
from sepset_core.graphs import Lattice
from sepset_core.graphs.unit_cells import PLANAR_CELLS, Bond, UnitCell, Vector, hypercubic, unit_vectors
from sepset_core.limits import MAX_LATTICE_SITES, check_size
from sepset_core.models.checks import a_choice, a_list, a_number, a_whole_number, an_object

TYPES = ("hypercubic", *PLANAR_CELLS)
MAX_CELL_SITES, MAX_CELL_BONDS, MAX_OFFSET = 64, 256, 4
_LARGEST_COORDINATE, _SMALLEST_SPACING = 1e6, 1e-6


def read_lattice(value: Any) -> tuple[Lattice, dict[str, Any]]:
    """Return the lattice, and its description in normal form."""
    given = an_object(value, "'lattice'", ["shape"], ["boundary", "type", "cell"])
    sides = a_list(given["shape"], "The lattice's 'shape'")
    if not 1 <= len(sides) <= 3:
        raise InvalidModel(f"The lattice's 'shape' has {len(sides)} sides; it must have one, two or three.")
    shape = tuple(a_whole_number(side, "A side of the lattice", 1) for side in sides)
    boundary = a_choice(given.get("boundary", "periodic"), "The lattice's 'boundary'", ["periodic", "open"])
    name = a_choice(given.get("type", "hypercubic"), "The lattice's 'type'", TYPES)
    described: dict[str, Any] = {"shape": list(shape), "boundary": boundary}
    if "cell" in given:
        if "type" in given:
            raise InvalidModel("The lattice has both a 'type' and a 'cell'; give one of them.")
        cell, described["cell"] = _read_cell(given["cell"], len(shape))
    elif name == "hypercubic":
        cell = hypercubic(len(shape))
    elif len(shape) == 2:
        cell, described["type"] = PLANAR_CELLS[name], name
    else:
        raise InvalidModel(f"The 'shape' of a {name} lattice must have two sides, not {len(shape)}.")
    check_size(math.prod(shape) * cell.sites, MAX_LATTICE_SITES, "sites")
    return Lattice(shape, boundary == "periodic", cell), described


def _read_cell(value: Any, axes: int) -> tuple[UnitCell, dict[str, Any]]:
    given = an_object(value, "The lattice's 'cell'", ["bonds"], ["sites", "vectors", "positions"])
    sites = a_whole_number(given.get("sites", 1), "The cell's 'sites'", 1)
    check_size(sites, MAX_CELL_SITES, "sites in its unit cell")
    entries = a_list(given["bonds"], "The cell's 'bonds'")
    if not entries:
        raise InvalidModel("The cell's 'bonds' is empty; give one or more, each as [site, site, offset].")
    check_size(len(entries), MAX_CELL_BONDS, "bonds in its unit cell")
    bonds: list[Bond] = []
    for entry in entries:
        bond = _read_bond(entry, sites, axes)
        if bond in bonds or bond.reversed() in bonds:
            raise InvalidModel(f"The cell lists the bond {shown(entry)} twice; give each once, from either end.")
        bonds.append(bond)
    counts = {"vectors": axes, "positions": sites}
    points = {name: _read_points(given[name], name, count) for name, count in counts.items() if name in given}
    described = {"sites": sites, "bonds": [[bond.source, bond.target, list(bond.offset)] for bond in bonds]}
    described |= {name: list(map(list, rows)) for name, rows in points.items()}
    return UnitCell(tuple(bonds), *_geometry(points, sites, axes)), described


def _read_bond(entry: Any, sites: int, axes: int) -> Bond:
    source, target, offset = a_list(entry, "A bond of the cell, [site, site, offset],", 3)
    where = f"The cell's bond {shown(entry)}"
    if not all(type(site) is int and 0 <= site < sites for site in (source, target)):
        raise InvalidModel(f"{where} must join sites from 0 to {sites - 1}, since 'sites' is {sites}.")
    steps = a_list(offset, f"{where}: its offset, with a step for each axis,", axes)
    if not all(type(step) is int and abs(step) <= MAX_OFFSET for step in steps):
        raise InvalidModel(f"{where} must have an offset of whole numbers from −{MAX_OFFSET} to {MAX_OFFSET}.")
    if source == target and not any(steps):
        raise InvalidModel(f"{where} joins a site to itself; remove it.")
    return Bond(source, target, tuple(steps))


def _read_points(value: Any, name: str, count: int) -> tuple[Vector, ...]:
    where = f"The cell's '{name}'"
    rows = (a_list(row, f"{where}: each") for row in a_list(value, where, count))
    points = tuple(tuple(a_number(coordinate, f"{where}: a coordinate") for coordinate in row) for row in rows)
    if any(abs(coordinate) > _LARGEST_COORDINATE for point in points for coordinate in point):
        raise InvalidModel(f"{where} must have no coordinate beyond ±{_LARGEST_COORDINATE:g}.")
    return points


def _geometry(
    points: dict[str, tuple[Vector, ...]], sites: int, axes: int
) -> tuple[tuple[Vector, ...], tuple[Vector, ...]]:
    """Return the vectors and the positions. By default cells are square, and their sites lie on a ring."""
    lengths = {len(point) for rows in points.values() for point in rows} or {max(axes, 2)}
    dimensions = max(lengths)
    if len(lengths) > 1 or not max(axes, 2) <= dimensions <= 3:
        wanted = "three" if axes == 3 else "two, or all three,"
        raise InvalidModel(f"The cell's 'vectors' and 'positions' must all have {wanted} coordinates.")
    vectors = points.get("vectors", unit_vectors(axes, dimensions))
    if np.linalg.matrix_rank(vectors, _SMALLEST_SPACING) < axes:
        raise InvalidModel("The cell's 'vectors' must be linearly independent.")
    angles = [2 * math.pi * (site + 0.125) / sites for site in range(sites)]
    ring = tuple((0.0,) * (dimensions - 2) + (-0.3 * math.cos(angle), 0.3 * math.sin(angle)) for angle in angles)
    return vectors, points.get("positions", ring)
