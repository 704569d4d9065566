"""The keywords that the functions share."""

from __future__ import annotations

import datetime
import difflib
import inspect
import os
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

from . import _native
from ._notes import source

_T = TypeVar("_T")
_Function = TypeVar("_Function", bound=Callable[..., object])

#: One value for every column, or a value for each column that is named.
ByColumn: TypeAlias = _T | Mapping[Any, _T]


class Layout(TypedDict, total=False):
    """What the caller knows about the dates."""

    order: ByColumn[str | Sequence[str] | None]
    years: ByColumn[tuple[int, int] | range | str | None]
    calendar: ByColumn[Literal["gregorian", "buddhist", "minguo", "other"] | None]
    language: ByColumn[str | None]
    serials: ByColumn[Literal["plain", "swapped"] | None]
    format: ByColumn[str | None]
    unswap: ByColumn[bool]
    switch_at: ByColumn[int | Sequence[int] | None]


class Policy(TypedDict, total=False):
    """What a conversion may assume or drop."""

    guess: ByColumn[bool]
    invalid: ByColumn[Literal["error", "null"]]
    unit: ByColumn[Literal["day", "us", "ns"] | None]
    offsets: ByColumn[Literal["utc", "drop"] | None]


class Options(Layout, Policy, total=False):
    pass


CHOICES: dict[str, tuple[object, ...]] = {
    "unswap": (False, True),
    "guess": (False, True),
    "invalid": ("error", "null"),
    "unit": ("day", "us", "ns"),
    "offsets": ("utc", "drop"),
}

#: Where the default is not `None`.
DEFAULTS = {"unswap": False, "guess": False, "invalid": "error"}

#: What pandas and Polars call them.
ELSEWHERE = {
    "dayfirst": 'order="dmy"',
    "yearfirst": 'order="ymd"',
    "errors": 'invalid="null"',
    "strict": 'invalid="null"',
    "utc": 'offsets="utc"',
}


def listed(kind: type) -> Callable[[_Function], _Function]:
    """Puts the keywords of `kind` in a function's signature, for `help` and for completion."""

    def decorate(function: _Function) -> _Function:
        own = inspect.signature(function).parameters.values()
        named = [each.replace(annotation=each.empty) for each in own if each.name != "options"]
        for keyword in kind.__annotations__:
            default = DEFAULTS.get(keyword)
            named.append(
                inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=default)
            )
        vars(function)["__signature__"] = inspect.Signature(named)
        return function

    return decorate


def check(options: Mapping[str, object], kind: type, names: Collection[Hashable]) -> None:
    """Refuses a keyword that `kind` lacks, a value that is none, and a column not in `names`."""
    for keyword, given in options.items():
        if keyword not in kind.__annotations__:
            near = ELSEWHERE.get(keyword) or _nearest(keyword, kind.__annotations__)
            advice = f"did you mean {near}?" if near else f"try {', '.join(kind.__annotations__)}"
            if keyword in Layout.__annotations__:
                advice = "pass it to unriddle.Evidence or unriddle.infer, and gather again"
            # Polars's `map_batches` tries a keyword of its own, and looks for Python's words.
            raise TypeError(f"got an unexpected keyword argument {keyword!r}; {advice}")
        if isinstance(given, Mapping):
            check_names(given, names)
        for value in given.values() if isinstance(given, Mapping) else [given]:
            if keyword in CHOICES and value is not None and value not in CHOICES[keyword]:
                choices = " or ".join(map(source, CHOICES[keyword]))
                raise ValueError(f"{keyword}={source(value)} is not valid: write {choices}")


def check_names(wanted: Iterable[Hashable], names: Collection[Hashable]) -> None:
    # A set compares by hash first, and `==` between NumPy's or pandas's names may be no bool.
    present = set(names)
    for name in wanted:
        if name not in present:
            near = _nearest(str(name), [known for known in names if isinstance(known, str)])
            advice = f"; did you mean {source(near)}?" if near else ""
            raise ValueError(f"no column is named {source(name)}{advice}")


def for_column(options: Mapping[str, object], name: Hashable) -> dict[str, Any]:
    own = {k: v.get(name) if isinstance(v, Mapping) else v for k, v in options.items()}
    return {keyword: value for keyword, value in own.items() if value is not None}


def said_to_be_dates(options: Mapping[str, object]) -> set[Hashable]:
    """The columns that are given a format or serial numbers by name."""
    given = (options.get("format"), options.get("serials"))
    named = (pair for each in given if isinstance(each, Mapping) for pair in each.items())
    return {name for name, value in named if value is not None}


def no_evidence(own: Mapping[str, Any]) -> _native.Evidence:
    """The evidence of no cells, under one column's options."""
    order = own.get("order", ())
    if isinstance(order, str) or not isinstance(order, Iterable):
        order = str(order).split(",")
    texts = ("calendar", "language", "serials", "format")
    return _native.Evidence(
        {keyword: str(own[keyword]) if keyword in own else None for keyword in texts}
        | {
            "order": list(map(str, order)),
            "years": _years(own["years"]) if "years" in own else None,
            "unswap": bool(own.get("unswap")),
            "switch_at": _rows(own.get("switch_at", ())),
            "current_year": _current_year(),
        }
    )


def _rows(given: object) -> list[int]:
    rows = list(given) if isinstance(given, Iterable) else [given]
    positions = [int(row) if isinstance(row, Integral) else -1 for row in rows]
    if not all(0 <= position < 1 << 63 for position in positions):
        raise ValueError(f"switch_at={given!r} is not valid: write the positions of rows, from 0")
    return positions


def refuse_switches(options: Mapping[str, object], why: str) -> None:
    if options.get("switch_at") is not None:
        raise ValueError(f"switch_at is not valid here, as {why}; convert the two parts apart")


def _years(years: object) -> str:
    ends: Sequence[object] = [years]
    if isinstance(years, range):
        ends = [years.start, years.stop - 1]
    elif isinstance(years, str):
        ends = years.split("..")
    elif isinstance(years, Sequence):
        ends = years
    texts = [str(end) for end in ends]
    is_year = (len(text) == 4 and text.isascii() and text.isdigit() for text in texts)
    if not (1 <= len(texts) <= 2 and all(is_year) and "1000" <= texts[0] <= texts[-1]):
        advice = "write the first year and the last, as in (1950, 2049)"
        raise ValueError(f"years={years!r} is not valid: {advice}")
    return "..".join(texts)


def _current_year() -> int:
    """`SOURCE_DATE_EPOCH` stands in for the clock, so that a guess can be reproduced."""
    try:
        now = datetime.datetime.fromtimestamp(int(os.environ["SOURCE_DATE_EPOCH"]), datetime.UTC)
    except (KeyError, ValueError, OverflowError, OSError):
        now = datetime.datetime.now(datetime.UTC)
    return now.year


def _nearest(word: str, known: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(word, list(known), 1)), None)
