"""Proves how a column of dates is written, and converts it without a silent guess.

>>> import unriddle
>>> unriddle.to_dates(["03/04/2021", "25/03/2021"])
[datetime.date(2021, 4, 3), datetime.date(2021, 3, 25)]

`to_dates` converts one column, `convert` a table, and `read` takes the table out of a file. `infer`
shows the evidence, and `Evidence` gathers it in parts. `unriddle.spark` does the same for Spark.
"""

import importlib as _importlib
import typing as _typing

from ._errors import DateWarning, GuessWarning, InvalidDate, Undecided
from ._evidence import Evidence
from ._functions import convert, infer, readings, to_dates
from ._inference import Inference, Inferences
from ._native import __version__
from ._notes import Witness
from ._read import read

__all__ = [
    "DateWarning",
    "Evidence",
    "GuessWarning",
    "Inference",
    "Inferences",
    "InvalidDate",
    "Undecided",
    "Witness",
    "__version__",
    "convert",
    "infer",
    "read",
    "readings",
    "to_dates",
]

# Tracebacks and pickles name a class by its module, and the private ones may change.
for _public in (
    DateWarning,
    Evidence,
    GuessWarning,
    Inference,
    Inferences,
    InvalidDate,
    Undecided,
    Witness,
):
    _public.__module__ = __name__


if _typing.TYPE_CHECKING:
    from . import spark as spark
else:

    def __getattr__(name: str) -> object:
        """PySpark is optional and slow to import, so `unriddle.spark` waits for its first use."""
        if name == "spark":
            return _importlib.import_module(".spark", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
