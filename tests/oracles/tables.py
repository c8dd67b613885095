"""Independence in a table of whole numbers, by its definition."""


def holds(table, sides):
    """`sides` has a letter for each axis: x, y, z for the given, and any other to sum it out."""
    x, y, given = (tuple(axis for axis, side in enumerate(sides) if side == wanted) for wanted in "xyz")
    both = table.sum(tuple(set(range(table.ndim)) - {*x, *y, *given}), keepdims=True)
    return (both * both.sum(x + y, keepdims=True) == both.sum(x, keepdims=True) * both.sum(y, keepdims=True)).all()
