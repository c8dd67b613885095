"""Tables of observations. `sepset_core.datasets.reading` makes them from files.

>>> import numpy as np
>>> rain = Column("rain", np.array([0, 1, 2], np.uint8), levels=("no", "yes"))
>>> days = Dataset([rain, Column("Air pressure", np.array([1021.0, 998.5, 1003.0]))])
>>> days.rows, rain.missing, days.index("air_pressure")
(3, 1, 1)
"""

from sepset_core.datasets.dataset import Column, Dataset, TextColumn

__all__ = ["Column", "Dataset", "TextColumn"]
