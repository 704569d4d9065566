#!/usr/bin/env python3
"""Derives the table of month and weekday names from the Unicode CLDR, as Babel ships it.

    pip install babel
    examples/date_names.py > src/dates/cell/names.txt
"""

import re
import unicodedata
from collections.abc import Iterator

from babel import Locale
from babel.core import get_cldr_version

# These languages are the commonest, so more of their shortened names are taken.
FIRST = ["en", "pl", "de", "fr", "es"]
OTHERS = """af ar be bg bn bs ca cs da el et fa fi gl he hi hr hu id is it ja ko lt lv mk ms nb nl
pt ro ru sk sl sq sr sv sw th tr uk zh vi"""

# Regions and scripts that have names of their own.
VARIANTS = {
    "en": ["en_GB"],
    "de": ["de_AT"],
    "es": ["es_PE"],
    "fr": ["fr_CA"],
    "sr": ["sr_Latn"],
    "zh": ["zh_Hant"],
}

# Files use these, but the CLDR's tables lack them.
POLISH_LOCATIVE = """styczniu lutym marcu kwietniu maju czerwcu lipcu sierpniu wrześniu październiku
listopadzie grudniu"""
EXTRA = {
    "en": {"filler": ["of"]},
    "pl": {f"m{n}": [name] for n, name in enumerate(POLISH_LOCATIVE.split(), 1)}
    | {"suffix": ["r", "roku"]},
    "de": {"m1": ["jaenner"], "m2": ["feber"], "m3": ["maerz", "mrz"]},
    "es": {"filler": ["del"]},
    "he": {f"m{n}": ["ב" + name] for n, name in Locale("he").months["format"]["wide"].items()},
    "ru": {"suffix": ["года"]},
    "uk": {"suffix": ["року"]},
}

# These write a month as a number with a mark, and "morning" or "afternoon" before the time.
EAST_ASIAN = ["ja", "ko", "zh"]

Table = dict[str, set[str]]


def word(name: str) -> str:
    """A name as one lower-case word, without its dots or a preposition such as Catalan `de`."""
    last = re.split(r"[\s’]", name.strip())[-1]
    return last.replace(".", "").replace("׳", "").lower()


def is_usable(name: str, shortest: int) -> bool:
    is_letters = all(unicodedata.category(c)[0] in "LM" for c in name)
    return is_letters and len(name) >= (shortest if name.isascii() else 1)


def literals(pattern: str) -> Iterator[str]:
    """The words in a pattern, such as `de` in `d 'de' MMMM`."""
    for quoted, plain in re.findall(r"'([^']*)'|([^\x00-\x7f]+)", pattern):
        yield from re.findall(r"[^\W\d_]+", (quoted or plain).lower())


def add_literals(table: Table, locale: Locale) -> None:
    date = locale.date_formats["long"].pattern
    # Babel has no public name for the patterns that join a date and a time with a word.
    joins = locale._data["datetime_formats_relative"].values()
    for pattern in [date, locale.date_formats["full"].pattern, *joins]:
        table["filler"].update(literals(str(pattern)))
    table["suffix"].update(literals(re.split(r"[dMy]+(?=(?:[^']*'[^']*')*[^']*$)", date)[-1]))


def add_halves(table: Table, locale: Locale) -> None:
    """The words for a.m. and p.m., without their dots and spaces."""
    for width in ("wide", "abbreviated"):
        for half in ("am", "pm"):
            name = re.sub(r"[.\s]", "", locale.day_periods["format"][width].get(half, "")).lower()
            if is_usable(name, 2) and name not in ("am", "pm"):
                table[half].add(name)


def drop_ambiguous_halves(tables: list[Table]) -> None:
    """A word that is the morning in one language and the afternoon in another says nothing."""
    am, pm = (set[str]().union(*(table[half] for table in tables)) for half in ("am", "pm"))
    for table in tables:
        table["am"] -= pm
        table["pm"] -= am


def add_locale(table: Table, locale: Locale) -> None:
    is_east_asian = locale.language in EAST_ASIAN
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for n, name in locale.months[context][width].items():
                if not is_east_asian and is_usable(word(name), 3):
                    table[f"m{n}"].add(word(name))
            for n, name in locale.days[context][width].items():
                if " " not in name and is_usable(word(name), 2):
                    table[f"w{n + 1}"].add(word(name))
    if is_east_asian:
        for half in ("am", "pm"):
            widths = locale.day_periods["format"].values()
            table[half].update(n[half] for n in widths if not n.get(half, "").isascii())
    else:
        add_literals(table, locale)
        add_halves(table, locale)


def add_prefixes(table: Table, kind: str, longest: int, known: list[Table]) -> None:
    """People shorten names as they like: `Sept`, `Thurs`. A prefix of just one name means it."""
    keys = [key for key in table if re.fullmatch(rf"{kind}\d+", key)]
    prefixes = {
        key: {name[:n] for name in table[key] for n in range(3, longest + 1)} for key in keys
    }
    for key in keys:
        others = [other for other in keys if other != key]
        taken = [prefixes[other] for other in others]
        taken += [t[other] for t in known for other in others]
        table[key].update(prefixes[key].difference(*taken))


def table_of(language: str) -> Table:
    keys = [f"m{n}" for n in range(1, 13)] + [f"w{n}" for n in range(1, 8)]
    table: Table = {key: set() for key in [*keys, "am", "pm", "filler", "suffix"]}
    for name in [language, *VARIANTS.get(language, [])]:
        add_locale(table, Locale.parse(name))
    for key, names in EXTRA.get(language, {}).items():
        table[key].update(names)
    return table


def main() -> None:
    tables = {language: table_of(language) for language in FIRST + OTHERS.split()}
    drop_ambiguous_halves(list(tables.values()))
    for language, table in tables.items():
        rivals = [table] if language in FIRST else list(tables.values())
        add_prefixes(table, "m", 6 if language in FIRST else 4, rivals)
    add_prefixes(tables["en"], "w", 5, [tables["en"]])

    print(f"# Generated by examples/date_names.py from the Unicode CLDR {get_cldr_version()}.")
    print("# Copyright © Unicode, Inc. See names.LICENSE.")
    print("# A language, then its words: months m1 to m12, weekdays w1 (Monday) to w7, am, pm,")
    print("# the fillers that stand between parts, and the suffixes that follow a date.")
    for language, table in tables.items():
        groups = [" ".join([key, *sorted(names)]) for key, names in table.items() if names]
        print("|".join([language, *groups]))


if __name__ == "__main__":
    main()
