"""Measures how well pictures and recordings that other programs make are read.

    python benches/media.py make FOLDER [--seed N] [--only TEXT]
    python benches/media.py read FOLDER PROGRAM [--crack] [--only TEXT] [--verbose]

`make` needs abcm2ps, lilypond, gs, rsvg-convert, fluidsynth with two sound fonts, lame, oggenc and
flac, and the Python packages verovio, pillow and mido. Each case hides 30 letters.
"""

import argparse
import difflib
import json
import random
import subprocess
import time
from collections import defaultdict
from pathlib import Path

Note = tuple
Bar = list[list[Note]]
# Where notes differ, those that were expected, and those that were read.
Edit = tuple[int, list[str], list[str]]

TEXTS = [
    "THE KEY IS UNDER THE OLD STONE BRIDGE",
    "MEET ME BEHIND THE CHURCH AT MIDNIGHT",
    "LOOK FOR A SMALL BOX NEAR THE BIG TREE",
    "FOLLOW THE RIVER UNTIL YOU SEE A TOWER",
    "THE NEXT CLUE WAITS INSIDE THE LIBRARY",
    "BRING A TORCH AND COME ALONE ON FRIDAY",
    "COUNT THE WINDOWS OF THE YELLOW HOUSE",
    "YOUR PASSWORD IS THE NAME OF MY GARDEN",
]
ENGRAVERS = ["Leipzig", "Bravura", "abcm2ps", "Leland", "Gootville", "lilypond"]
# A sound font and a General MIDI program.
INSTRUMENTS = {
    "tim-piano": ("TimGM6mb", 0),
    "tim-flute": ("TimGM6mb", 73),
    "tim-square": ("TimGM6mb", 80),
    "fluid-piano": ("FluidR3_GM", 0),
    "fluid-flute": ("FluidR3_GM", 73),
    "fluid-saw": ("FluidR3_GM", 81),
    "fluid-clarinet": ("FluidR3_GM", 71),
    "fluid-guitar": ("FluidR3_GM", 24),
    "fluid-violin": ("FluidR3_GM", 40),
    "fluid-vibraphone": ("FluidR3_GM", 11),
    "tim-trumpet": ("TimGM6mb", 56),
    "tim-strings": ("TimGM6mb", 48),
    # These are kept out of tuning.
    "fluid-oboe": ("FluidR3_GM", 68),
    "fluid-recorder": ("FluidR3_GM", 74),
    "fluid-square": ("FluidR3_GM", 80),
    "fluid-rhodes": ("FluidR3_GM", 4),
    "tim-sax": ("TimGM6mb", 65),
    "tim-cello": ("TimGM6mb", 42),
    "tim-harpsichord": ("TimGM6mb", 6),
}
# The dots per inch, and what is done to the picture.
SCANS = [(96, "plain"), (150, "plain"), (120, "jpeg"), (200, "tilted"), (96, "tinted")]
SHARPS = "FCGDAEB"
KEYS = {0: "C", 2: "D", 4: "E", -1: "F", -3: "Eb"}


def run(*command: object) -> None:
    subprocess.run([str(part) for part in command], check=True, capture_output=True)


def cipher(text: str, scheme: str) -> list[Note]:
    """Each note as white keys above C4, its written sign and its sixteenths. A rest has no key."""
    notes = []
    for letter in text:
        row, column = divmod(ord(letter) - 65, 14 if scheme == "dcode" else 7)
        if letter == " ":
            notes.append((None, None, 1 if scheme == "unriddle" else 4))
        elif scheme == "dcode":
            notes.append((column, None, 2 << row))
        elif scheme == "unriddle":
            notes.append(([5, 6, 7, 8, 9, 3, 4][column], None, row + 1))
        elif scheme == "wrap-length":
            notes.append((5 + column, None, 8 >> row))
        elif scheme == "wrap-from-c":
            notes.append(((column + 5) % 7 if row == 0 else column, None, 16 >> row))
        else:
            notes.append((5 + column, [None, 1, 0, -1][row], 4))
    return notes


def tune(dice: random.Random) -> list[Note]:
    """Notes that spell nothing, with every length, rest and accidental."""
    lengths = [1, 1, 2, 2, 3, 4, 4, 6, 8, 12, 16]
    signs = [None] * 9 + [1, 0, -1]
    notes = []
    for _ in range(30):
        notes.append((dice.randrange(-2, 15), dice.choice(signs), dice.choice(lengths)))
        if dice.random() < 0.2:
            notes.append((None, None, dice.choice([1, 2, 4, 8, 16])))
    return notes


def name_of(key: int) -> str:
    return "CDEFGAB"[key % 7]


def lay_out(
    notes: list[Note], dice: random.Random, sharps: int, has_ties: bool
) -> tuple[list[Bar], list[str]]:
    """Bars of groups to beam, and the pitch and length that each note then has."""
    in_key = (
        dict.fromkeys(SHARPS[:sharps], 1) if sharps >= 0 else dict.fromkeys(SHARPS[sharps:], -1)
    )
    beams = dice.choice([0, 0.7])
    bars, expected = [], []
    for start in range(0, len(notes), 5):
        groups, in_bar = [], {}
        for key, sign, length in notes[start : start + 5]:
            if key is None:
                groups.append([(None, None, length, False)])
                expected.append(f"r/{length}")
                continue
            if sign is not None:
                in_bar[key] = sign
            mark = ["", "#", "b"][in_bar.get(key, in_key.get(name_of(key), 0))]
            is_tied = has_ties and dice.random() < 0.1
            expected.append(f"{name_of(key)}{mark}{4 + key // 7}/{length + 4 * is_tied}")
            last = groups[-1][-1] if groups else (None, None, 4)
            if last[0] is None or max(last[2], length) >= 4 or dice.random() >= beams:
                groups.append([])
            groups[-1].append((key, sign, length, is_tied))
            if is_tied:
                groups.append([(key, None, 4, False)])
        bars.append(groups)
    return bars, expected


def shifted(bars: list[Bar], by: int) -> list[Bar]:
    def move(key: int | None, *rest: object) -> Note:
        return (None if key is None else key + by, *rest)

    return [[[move(*note) for note in group] for group in bar] for bar in bars]


def abc(bars: list[Bar], sharps: int, clef: str) -> str:
    def note(key: int | None, sign: int | None, length: int, is_tied: bool) -> str:
        if key is None:
            return f"z{length}"
        octave = "'" * (key // 7 - 1) + "," * -(key // 7)
        name = name_of(key).lower() if key >= 7 else name_of(key)
        return f"{'' if sign is None else '=^_'[sign]}{name}{octave}{length}{'-' * is_tied}"

    texts = [" ".join("".join(note(*one) for one in group) for group in bar) for bar in bars]
    lines = [" | ".join(texts[at : at + 3]) for at in range(0, len(texts), 3)]
    head = f"X:1\nT:A little puzzle\nM:4/4\nL:1/16\nK:{KEYS[sharps]} clef={clef}\n"
    return head + " |\n".join(lines) + " |]\n"


def value(length: int) -> tuple[int, int]:
    """The number of a note value, and whether it is dotted."""
    return (24 // length, 1) if length % 3 == 0 else (16 // length, 0)


def mei(bars: list[Bar], sharps: int, clef: str) -> str:
    ties = ["", ' tie="i"', ' tie="t"']
    tie = 0

    def note(key: int | None, sign: int | None, length: int, is_tied: bool) -> str:
        nonlocal tie
        tie = 2 if tie == 1 else int(is_tied)
        time = 'dur="{}" dots="{}"'.format(*value(length))
        if key is None:
            return f"<rest {time}/>"
        accid = "" if sign is None else f' accid="{"nsf"[sign]}"'
        return (
            f'<note pname="{name_of(key).lower()}" oct="{4 + key // 7}" {time}{accid}{ties[tie]}/>'
        )

    def group(notes: list[Note]) -> str:
        text = "".join(note(*one) for one in notes)
        return f"<beam>{text}</beam>" if len(notes) > 1 else text

    layers = ["".join(map(group, bar)) for bar in bars]
    body = "".join(f'<measure><staff n="1"><layer>{it}</layer></staff></measure>' for it in layers)
    shape, line = {"treble": ("G", 2), "bass": ("F", 4), "alto": ("C", 3)}[clef]
    signature = f"{abs(sharps)}{'s' if sharps > 0 else 'f'}" if sharps else "0"
    return (
        '<mei xmlns="http://www.music-encoding.org/ns/mei" meiversion="5.0"><music><body><mdiv>'
        f'<score><scoreDef><staffGrp><staffDef n="1" lines="5" clef.shape="{shape}" '
        f'clef.line="{line}" keysig="{signature}" meter.count="3" meter.unit="4"/></staffGrp>'
        f"</scoreDef><section>{body}</section></score></mdiv></body></music></mei>"
    )


def lily(bars: list[Bar], sharps: int, clef: str) -> str:
    def note(key: int | None, sign: int | None, length: int, is_tied: bool) -> str:
        number, dots = value(length)
        if key is None:
            return f"r{number}"
        octave = "'" * (key // 7 + 1) + "," * -(key // 7 + 1)
        shown = "\\once \\omit Accidental " if sign is None else ""
        name = name_of(key).lower() + ["", "is", "es"][sign or 0]
        if not is_tied and tied and tied[0][0] == key:
            name = tied[0][1]
        tied[:] = [(key, name)] * is_tied
        return (
            f"{shown}{name}{octave}{'' if sign is None else '!'}{number}{'.' * dots}{'~' * is_tied}"
        )

    def group(notes: list[Note]) -> str:
        first, *others = [note(*one) for one in notes]
        return f"{first}[ {' '.join(others)}]" if others else first

    tied = []
    body = ' \\bar "|" '.join(" ".join(map(group, bar)) for bar in bars)
    key = KEYS[sharps].lower().replace("eb", "ees")
    return (
        '\\header { title = "A little puzzle" tagline = ##f }\n'
        f'{{ \\clef {clef} \\key {key} \\major \\cadenzaOn {body} \\bar "|." }}\n'
    )


def engrave(engraver: str, bars: list[Bar], sharps: int, clef: str, stem: Path, dpi: int) -> Path:
    png, ps = stem.with_suffix(".png"), stem.with_suffix(".ps")
    if engraver == "abcm2ps":
        stem.with_suffix(".abc").write_text(abc(bars, sharps, clef))
        subprocess.run(
            ["abcm2ps", "-O", ps, stem.with_suffix(".abc")], capture_output=True, check=False
        )
        smooth = ["-dTextAlphaBits=4", "-dGraphicsAlphaBits=4"]
        run("gs", "-sDEVICE=pnggray", f"-r{dpi}", *smooth, "-o", png, ps)
    elif engraver == "lilypond":
        stem.with_suffix(".ly").write_text(lily(bars, sharps, clef))
        run("lilypond", "--png", f"-dresolution={dpi}", "-o", stem, stem.with_suffix(".ly"))
    else:
        import verovio

        verovio.enableLog(verovio.LOG_ERROR)
        toolkit = verovio.toolkit()
        toolkit.setOptions({"font": engraver, "adjustPageHeight": True, "header": "none"})
        toolkit.loadData(mei(bars, sharps, clef))
        stem.with_suffix(".svg").write_text(toolkit.renderToSVG(1))
        width = round(210 / 25.4 * dpi)
        run("rsvg-convert", "-b", "white", "-w", width, "-o", png, stem.with_suffix(".svg"))
    return png


def spoil(png: Path, how: str, dice: random.Random) -> Path:
    from PIL import Image, ImageOps

    picture = Image.open(png).convert("L")
    picture = picture.crop((0, 0, picture.width, min(picture.height, picture.width // 2)))
    if how == "tilted":
        picture = picture.rotate(dice.uniform(-2, 2), Image.Resampling.BICUBIC, True, fillcolor=255)
    if how == "tinted":
        size = (picture.width * 13 // 10, picture.height * 13 // 10)
        picture = ImageOps.colorize(picture.resize(size), (50, 35, 20), (235, 220, 180))
    path = png if how == "plain" else png.with_suffix(".jpg")
    picture.save(path, quality=70)
    return path


def play(notes: list[Note], instrument: str, stem: Path, kind: str, dice: random.Random) -> Path:
    import mido

    font, program = INSTRUMENTS[instrument]
    tempo, fullness = dice.randrange(80, 150), dice.choice([0.9, 0.95, 1])
    track = mido.MidiTrack([mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(tempo))])
    track.append(mido.Message("program_change", program=program))
    wait = 0
    for key, _, length in notes:
        if key is not None:
            number = 60 + key // 7 * 12 + [0, 2, 4, 5, 7, 9, 11][key % 7]
            held, velocity = round(120 * length * fullness), dice.randrange(75, 100)
            track.append(mido.Message("note_on", note=number, velocity=velocity, time=wait))
            track.append(mido.Message("note_off", note=number, time=held))
            wait = -held
        wait += 120 * length
    midi, wav, path = (stem.with_suffix(suffix) for suffix in (".mid", ".wav", f".{kind}"))
    mido.MidiFile(tracks=[track]).save(midi)
    run("fluidsynth", "-ni", "-g", 0.6, "-F", wav, f"/usr/share/sounds/sf2/{font}.sf2", midi)
    coders = {"mp3": ["lame", "-f", wav, path], "ogg": ["oggenc", wav], "flac": ["flac", "-f", wav]}
    run(*coders.get(kind, ["true"]))
    return path


def make(folder: Path, seed: int, only: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    schemes = [
        "dcode",
        "unriddle",
        "wrap-length",
        "wrap-from-c",
        "wrap-accidental",
        None,
        None,
        None,
    ]
    sources = [(it, number) for it in ENGRAVERS for number in range(8)]
    for source, number in sources + [(it, number) for it in INSTRUMENTS for number in range(4)]:
        stem = folder / f"{source}-{number}"
        if not any(word in stem.name for word in only.split(",")):
            continue
        dice = random.Random(f"{seed}{stem.name}")
        text, sharps, clef = dice.choice(TEXTS), 0, "treble"
        if source in INSTRUMENTS:
            scheme = schemes[number % 3]
            notes = cipher(text, scheme)
            expected = lay_out(notes, dice, 0, False)[1]
            path = play(notes, source, stem, ["wav", "mp3", "ogg", "flac"][number], dice)
        else:
            scheme = schemes[number]
            notes = cipher(text, scheme) if scheme else tune(dice)
            if not scheme:
                sharps, clef = dice.choice(list(KEYS)), ["treble", "bass", "alto"][number % 3]
            down = {"treble": 0, "bass": -12, "alto": -6}[clef]
            notes = shifted([[notes]], down)[0][0]
            bars, expected = lay_out(notes, dice, sharps, not scheme)
            dpi, how = SCANS[(number + ENGRAVERS.index(source) + seed) % len(SCANS)]
            path = spoil(engrave(source, bars, sharps, clef, stem, dpi), how, dice)
        case = {"file": path.name, "source": source, "notes": expected, "text": scheme and text}
        stem.with_suffix(".json").write_text(json.dumps(case))


def ask(program: str, command: str, path: Path) -> tuple[dict, str]:
    done = subprocess.run(
        [program, "staves", command, path, "--format", "json"], capture_output=True, check=False
    )
    return json.loads(done.stdout or "{}"), done.stderr.decode()


def differences(expected: list[str], notes: list[dict], is_sound: bool) -> list[Edit]:
    """Sound has no tempo, so its lengths may all be doubled or halved, and its rests are any."""

    def written(note: dict, scale: float) -> str:
        return f"{note['pitch'] or 'r'}/{note['length'] * scale:g}"

    def against(scale: float) -> list[Edit]:
        pair = [expected, [written(note, scale) for note in notes]]
        if is_sound:
            pair = [["r" if it[0] == "r" else it for it in one] for one in pair]
        edits = difflib.SequenceMatcher(None, *pair, autojunk=False).get_opcodes()
        return [(a, pair[0][a:b], pair[1][c:d]) for tag, a, b, c, d in edits if tag != "equal"]

    return min(map(against, [1, 0.5, 2] if is_sound else [1]), key=count)


def count(edits: list[Edit]) -> int:
    return sum(max(len(wanted), len(found)) for _, wanted, found in edits)


def read(options: argparse.Namespace) -> None:
    rows = defaultdict(lambda: defaultdict(float))
    for path in sorted(options.folder.glob("*.json")):
        case = json.loads(path.read_text())
        if not any(word in path.name for word in options.only.split(",")):
            continue
        file, row, start = options.folder / case["file"], rows[case["source"]], time.time()
        answer, warnings = ask(options.program, "notes", file)
        row["slowest"] = max(row["slowest"], time.time() - start)
        notes = [note for melody in answer.get("melodies", []) for note in melody["notes"]]
        edits = differences(case["notes"], notes, case["source"] in INSTRUMENTS)
        doubts = warnings.count("staves::") - warnings.count("no written lengths")
        row["notes"] += len(case["notes"])
        row["wrong"] += count(edits)
        row["files misread unwarned"] += bool(edits) and not doubts
        if options.verbose and (edits or doubts):
            print(case["file"], doubts, "doubts", edits[:8] if notes else warnings[:160])
        if options.crack and case["text"]:
            answer, _ = ask(options.program, "crack", file)
            first = "".join(answer["candidates"][0]["messages"]) if answer.get("candidates") else ""
            row["messages"] += 1
            is_right = first.upper().replace(" ", "") == case["text"].replace(" ", "")
            row["first"] += is_right
            if options.verbose and not is_right:
                print(case["file"], "is cracked as", first)
    for source, row in rows.items():
        figures = ", ".join(f"{name} {figure:.3g}" for name, figure in row.items())
        print(f"{source:15} {100 - 100 * row['wrong'] / row['notes']:5.1f}% right: {figures}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["make", "read"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("program", nargs="?")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="")
    parser.add_argument("--crack", action="store_true")
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    if arguments.action == "make":
        make(arguments.folder, arguments.seed, arguments.only)
    else:
        read(arguments)
