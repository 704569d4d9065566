import datetime
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, TypedDict, final, type_check_only

__all__ = [
    "Cells",
    "Dates",
    "Evidence",
    "Relations",
    "Survey",
    "__version__",
    "read_table",
    "readings",
    "run_program",
]
__version__: str

@type_check_only
class Witness(TypedDict):
    part: int
    row: int
    text: str
    shows: str
    span: tuple[int, int] | None

@type_check_only
class Note(TypedDict):
    text: str
    witnesses: list[Witness]
    help: list[str]

@type_check_only
class Findings(TypedDict):
    verdict: Any
    is_skipped: bool
    mention: tuple[str, str] | None
    order: str | None
    pattern: str | None
    pattern_limits: list[str]
    range: tuple[str, str] | None
    dates: int
    missing: int
    invalid_count: int
    year_column: int | None
    is_unswapped: bool
    looks_swapped: bool
    has_switches: bool
    has_times: bool
    fraction_digits: int
    with_offset: Witness | None
    with_zone_name: Witness | None
    has_no_offset: bool
    grounds: list[str]
    decision: Note
    proofs: list[Note]
    questions: list[Note]
    obstacles: list[Note]
    invalid: list[Note]
    warnings: list[Note]

@type_check_only
class Target(TypedDict):
    guess: bool
    container: str
    unit: str
    cuts: bool
    is_instant: bool
    mixes_offsets: bool
    keeps_offsets: bool

@type_check_only
class Converted(TypedDict):
    dates: Dates | list[datetime.date | None]
    invalid_count: int
    invalid: list[Witness]
    placeholder: Witness | None
    loss: tuple[str, Witness] | None
    has_lost_offsets: bool

@type_check_only
class Table(TypedDict):
    csv: bytes
    shape: tuple[bool, int, list[int]] | None
    messages: list[tuple[str, str]]

@final
class Cells:
    @property
    def is_readable(self) -> bool: ...
    @property
    def is_dated(self) -> bool: ...
    @property
    def has_date_objects(self) -> bool: ...
    @property
    def has_named_zones(self) -> bool: ...
    @property
    def type_name(self) -> str | None: ...
    @staticmethod
    def from_arrow(column: object) -> Cells: ...
    @staticmethod
    def from_objects(objects: Iterable[object]) -> Cells: ...
    def __len__(self) -> int: ...

@final
class Dates:
    @property
    def address(self) -> int: ...
    @property
    def offset(self) -> int | None: ...
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]: ...
    def __len__(self) -> int: ...

@final
class Evidence:
    def __new__(cls, given: Mapping[str, object]) -> Self: ...
    def updated(self, cells: Cells, part: int, first_row: int) -> Evidence: ...
    def updated_unordered(self, cells: Cells) -> Evidence: ...
    def sampled(self, cells: Cells) -> Evidence | None: ...
    def merged(self, other: Evidence) -> Evidence: ...
    def to_bytes(self) -> bytes: ...
    @staticmethod
    def from_bytes(bytes: bytes) -> Evidence: ...

@final
class Relations:
    def columns(self) -> list[int]: ...
    def gathered(self, columns: Sequence[Cells], first_row: int) -> Relations: ...
    def merged(self, other: Relations) -> Relations: ...
    @staticmethod
    def from_bytes(bytes: bytes) -> Relations: ...

@final
class Survey:
    def __new__(
        cls, columns: Sequence[tuple[Evidence, str, bool, bool]], weighed: Relations | None = None
    ) -> Self: ...
    @property
    def columns(self) -> list[tuple[Evidence, str, bool, bool]]: ...
    def __getnewargs__(self) -> tuple[object, ...]: ...
    def relations(self) -> Relations | None: ...
    def findings(self, columns: Sequence[tuple[str, str, bool]]) -> list[Findings]: ...
    def convert(
        self, column: int, cells: Cells, years: Cells | None, target: Target
    ) -> Converted: ...

def read_table(request: Mapping[str, object]) -> Table: ...
def readings(text: str) -> list[datetime.date]: ...
def run_program(arguments: Sequence[str]) -> int: ...
