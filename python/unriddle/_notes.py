"""Lays out messages: a sentence, the cells that show it, and what to pass."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import _native

MOST_CHARACTERS = 60


@dataclass(frozen=True)
class Witness:
    """A cell that shows something."""

    #: Its text, cut to 200 characters.
    text: str
    #: Its position, from 0. Spark's rows have none.
    row: int | None
    #: What it shows, if the message around it does not say.
    shows: str = ""
    #: Its label in a pandas index, where that is not its position.
    label: Hashable = None
    #: The `part` of the `Evidence` that it was given to.
    part: int = 0
    #: The slice of `text` that is to blame, in an invalid cell.
    span: tuple[int, int] | None = None

    def __str__(self) -> str:
        part = f"part {self.part}, " if self.part else ""
        label = "" if self.label is None else f" (index {visible(repr(self.label))})"
        place = "" if self.row is None else f"{part}row {self.row}{label}: "
        text = self.text[:MOST_CHARACTERS]
        cut = "" if text == self.text else "..."
        line = f'{place}"{visible(text)}"{cut}  {self.shows}'.rstrip()
        if self.span is None or self.span == (0, len(self.text)) or self.span[0] > len(text):
            return line
        start, end = self.span
        indent = _width(f'{place}"{visible(text[:start])}')
        return f"{line}\n{' ' * indent}{'^' * max(1, _width(visible(text[start:end])))}"


#: Makes a witness of what the native module has found.
Locate = Callable[["_native.Witness"], Witness]


def locate(found: _native.Witness) -> Witness:
    return Witness(found["text"], found["row"], found["shows"], None, found["part"], found["span"])


@dataclass(frozen=True)
class Note:
    text: str
    witnesses: tuple[Witness, ...] = ()
    #: Lines that say what to do.
    help: tuple[str, ...] = ()

    @classmethod
    def of(cls, found: _native.Note, located: Locate) -> Note:
        # Without row numbers, cells with one text are alike.
        witnesses = tuple(dict.fromkeys(map(located, found["witnesses"])))
        return cls(visible(found["text"]), witnesses, tuple(map(visible, found["help"])))

    def __str__(self) -> str:
        return indented(self.text, [*self.witnesses, *self.help])


def indented(heading: str, parts: Iterable[object]) -> str:
    lines = (line for part in parts for line in str(part).split("\n"))
    return "\n  ".join([heading, *lines])


def visible(text: str) -> str:
    """With escapes for what a terminal would act on, or would not show."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def source(name: Hashable) -> str:
    """A column's name as one would write it in Python."""
    is_plain = isinstance(name, str) and not {'"', "\\"} & set(name)
    return visible(f'"{name}"' if is_plain else repr(name))


def is_named(name: Hashable) -> bool:
    """A Polars Series without a name has the empty one."""
    return bool(name) if isinstance(name, str) else name is not None


def subject(name: Hashable) -> str:
    return f"column {source(name)}" if is_named(name) else "the column"


def names_of(name: Hashable, is_wanted: bool = True) -> tuple[str, str, bool]:
    """A column as `Survey.findings` takes it."""
    return subject(name), source(name), is_wanted


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _width(text: str) -> int:
    shown = (char for char in text if not unicodedata.combining(char))
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in shown)
