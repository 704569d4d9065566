//! Reads the glyphs of each stave in turn, and makes melodies of them.

use std::collections::BTreeMap;

use super::glyph::{Glyph, Head, Kind};
use super::plane::{Area, Plane};
use super::signs::TREBLE;
use super::staves::Stave;
use super::strip::{BOTTOM, SPACE, TOP, page_area, px};
use crate::Error;
use crate::report::Code;
use crate::staves::melody::origin::Origin;
use crate::staves::melody::sensed::{Guess, SecondReading, SensedPlace};
use crate::staves::melody::{Length, Melody, Pitch, Symbol};

pub const TYPE_THEM: &str = "or type the notes as a list, as in `C4:4 F#4:8 r Bb4:2`\n\
    in treble clef the lines are E4 G4 B4 D5 F5, from the bottom; in bass clef, G2 B2 D3 F3 A3\n\
    `:1` is a whole note, `:2` a half, `:4` a quarter and `:8` an eighth; `r` is a rest";

/// The names that a key signature sharpens, in order. It flattens them from the last.
const SHARPS: [u8; 7] = [3, 0, 4, 1, 5, 2, 6];

/// A head that is this many steps from its line or space may belong to the next.
const OFF_STEP: f32 = 0.36;

/// The part of the way from a head along which an arc shows: in what lines leave of a tie, and in none.
const TIED: f32 = 0.45;
const UNTIED: f32 = 0.3;

#[derive(Default)]
pub struct Reader {
    melodies: Vec<Melody>,
    symbols: Vec<Symbol>,
    places: Vec<SensedPlace>,
    guesses: Vec<Guess>,
    staves: usize,
    /// The pitch of the top line.
    clef: Option<i32>,
    /// How much of an arc leaves the last note of the stave before.
    arc_over: f32,
    /// The length of each bar so far, with the place of its end, and that of the open one.
    bars: Vec<(u32, SensedPlace)>,
    open_bar: u32,
    /// The notes and rests that were read, and the glyphs that were not.
    known: usize,
    unknown: usize,
}

/// What holds along one stave.
struct Line<'a> {
    stave: &'a Stave,
    number: usize,
    glyphs: &'a [Glyph],
    /// The ink that is no glyph, such as ties.
    rest: &'a Plane,
    /// How far below their steps its heads are drawn.
    sag: f32,
    signature: [i8; 7],
    /// The accidentals so far in this bar, by pitch.
    in_bar: BTreeMap<i32, i8>,
}

impl Reader {
    pub fn read_stave(
        &mut self,
        stave: &Stave,
        glyphs: &[Glyph],
        rest: &Plane,
        is_joined: bool,
    ) -> Result<(), Error> {
        self.staves += 1;
        let mut line = Line {
            stave,
            number: self.staves,
            glyphs,
            rest,
            sag: sag(glyphs),
            signature: [0; 7],
            in_bar: BTreeMap::new(),
        };
        let find = |is_wanted: fn(Kind) -> bool| glyphs.iter().find(|it| is_wanted(it.kind));
        // The second stave of a piano may have only rests, and is then passed over.
        let other =
            find(|kind| matches!(kind, Kind::Rest(_) | Kind::Unknown)).filter(|_| !is_joined);
        let Some(first) = find(|kind| matches!(kind, Kind::Note(_) | Kind::Chord)).or(other) else {
            return Ok(());
        };
        if is_joined
            && self.places.last().is_some_and(
                |it| matches!(it, SensedPlace::Pixels { stave, .. } if stave + 1 == self.staves),
            )
        {
            let error = line
                .place(first.area)
                .error(Code::StavesVoices, "this stave is played together with the one above");
            return Err(error.with_help("crop the picture to the staves of one voice"));
        }
        if self.clef.is_none() && !matches!(glyphs[0].kind, Kind::Clef(_)) {
            self.clef = Some(TREBLE);
            self.doubt(
                line.place(first.area),
                "the stave has no clef, so it is read in the treble clef",
            );
        }
        let (mut signs_in_key, mut previous) = (0, None);
        for (index, glyph) in glyphs.iter().enumerate() {
            let place = line.place(glyph.area);
            match glyph.kind {
                Kind::Clef(top_line) => {
                    self.clef = Some(top_line);
                    line.in_bar.clear();
                }
                Kind::Note(head) => {
                    if previous.is_some_and(|it: Glyph| {
                        matches!(it.kind, Kind::Note(_)) && it.area.right > glyph.area.left + 1
                    }) {
                        self.doubt(
                            place,
                            "this note touches the one before, and may sound with it",
                        );
                    }
                    self.note(&mut line, index, head, previous);
                }
                Kind::Rest(halvings) => {
                    let length = line.length(index, halvings);
                    self.open_bar = self.open_bar.saturating_add(length.0);
                    self.push(Symbol::rest(length), place)
                }
                Kind::Chord => {
                    let error = place.error(
                        Code::StavesChord,
                        "this is a chord, and only one voice can be read",
                    );
                    return Err(error.with_help(format!("give a MIDI file or ABC,\n{TYPE_THEM}")));
                }
                Kind::Accidental(..) if line.note_of(index).is_some() => {}
                // It belongs to another stave, or is a letter of a title.
                Kind::Accidental(_, y) if !(TOP - px(2.0)..BOTTOM + px(2.0)).contains(&y) => {}
                Kind::Accidental(semitones, y) => {
                    let name = Pitch::from_steps(self.steps(y as f32).round() as i32).name;
                    let order = if semitones > 0 {
                        signs_in_key
                    } else {
                        6_usize.wrapping_sub(signs_in_key)
                    };
                    let before = glyphs[..index].iter().rfind(|it| it.kind != Kind::Dot);
                    let may_be_key =
                        before.is_none_or(|it| !matches!(it.kind, Kind::Note(_) | Kind::Rest(_)));
                    match SHARPS.get(order) {
                        _ if semitones == 0
                            && signs_in_key == 0
                            && line.signature[usize::from(name)] != 0 =>
                        {
                            line.signature[usize::from(name)] = 0
                        }
                        Some(&expected) if expected == name && semitones != 0 && may_be_key => {
                            if signs_in_key == 0 {
                                line.signature = [0; 7];
                            }
                            line.signature[usize::from(name)] = semitones;
                            signs_in_key += 1;
                        }
                        _ => self.doubt(
                            place,
                            "this accidental belongs to no note or key signature, and is left out",
                        ),
                    }
                }
                Kind::BarLine | Kind::FinalBarLine => {
                    line.in_bar.clear();
                    let length = std::mem::take(&mut self.open_bar);
                    self.bars.extend((length > 0).then_some((length, place)));
                    let beside = &glyphs[index.saturating_sub(3)..glyphs.len().min(index + 4)];
                    let is_colon = |it: &&Glyph| {
                        it.kind == Kind::Dot
                            && (it.area.centre().0 - glyph.area.centre().0).abs() < px(2.0)
                            && (it.area.centre().1 - TOP - 2 * SPACE).abs() < SPACE
                    };
                    if glyph.kind == Kind::FinalBarLine
                        && beside.iter().filter(is_colon).count() > 1
                    {
                        self.doubt(place, "this repeat is not played out");
                    }
                }
                Kind::Octave => self.doubt(place, "a mark here may move notes by an octave"),
                Kind::Grace => self.doubt(place, "this is taken for a grace note, and is left out"),
                Kind::Tuplet => {
                    self.guess(
                        place,
                        "this may be the number of a tuplet, which is left out",
                        None,
                        true,
                    );
                }
                Kind::TimeSignature if !line.may_have_time_signature(index) => {
                    self.doubt(place, "this glyph is not known, and is left out");
                }
                Kind::Unknown
                    if (1..7).contains(&signs_in_key)
                        && glyph.area.left - glyphs[index - 1].area.right < px(0.4) =>
                {
                    let is_sharp = line.signature[usize::from(SHARPS[0])] > 0;
                    let name = SHARPS[if is_sharp { signs_in_key } else { 6 - signs_in_key }];
                    line.signature[usize::from(name)] = if is_sharp { 1 } else { -1 };
                    signs_in_key += 1;
                    self.doubt(place, "this glyph is read as part of the key signature");
                }
                Kind::Unknown => {
                    self.unknown += 1;
                    self.doubt(place, "this glyph is not known, and is left out");
                }
                Kind::Dot | Kind::Tie | Kind::TimeSignature => {}
            }
            if matches!(glyph.kind, Kind::Note(_) | Kind::Rest(_)) {
                (signs_in_key, previous) = (0, Some(*glyph));
            }
        }
        let last_note = previous.filter(|it| matches!(it.kind, Kind::Note(_)));
        self.arc_over = last_note.map_or(0.0, |it| line.arc(it.area, it.area.right + px(2.0)));
        // The dots of a repeat sign stand before a thick line too.
        if let [
            ..,
            before,
            Glyph { kind: Kind::BarLine, .. },
            Glyph { kind: Kind::FinalBarLine, .. },
        ] = glyphs
            && (before.kind != Kind::Dot || before.area.height() < SPACE)
        {
            self.end_melody();
        }
        Ok(())
    }

    /// The pitch of row `y`, as `Pitch::steps` counts.
    fn steps(&self, y: f32) -> f32 {
        self.clef.unwrap_or(TREBLE) as f32 - (y - TOP as f32) * 2.0 / SPACE as f32
    }

    fn note(&mut self, line: &mut Line<'_>, index: usize, head: Head, previous: Option<Glyph>) {
        let (area, exact) = (line.glyphs[index].area, self.steps(head.y - line.sag));
        let (steps, place) = (exact.round() as i32, line.place(area));
        let signs =
            (index.saturating_sub(5)..index).filter(|&sign| line.note_of(sign) == Some(index));
        let accidental = signs
            .filter_map(|sign| match line.glyphs[sign].kind {
                Kind::Accidental(semitones, _) => Some(semitones),
                _ => None,
            })
            .reduce(|first, second| first + second);
        line.in_bar.extend(accidental.map(|semitones| (steps, semitones)));
        let pitch_at = |steps: i32| {
            let white = Pitch::from_steps(steps);
            let held = line.in_bar.get(&steps).unwrap_or(&line.signature[usize::from(white.name)]);
            Pitch { accidental, alteration: accidental.unwrap_or(*held), ..white }
        };
        let length = line.length(index, head.halvings);
        self.open_bar = self.open_bar.saturating_add(length.0);
        let before = self.symbols.last().and_then(|symbol| symbol.pitch);
        let is_repeat = before.is_some_and(|it| {
            it.steps() == steps && accidental.is_none_or(|sign| sign == it.alteration)
        });
        let arc = match previous {
            _ if !is_repeat => 0.0,
            Some(previous) if line.has_tie(previous.area) => 1.0,
            Some(previous) => line.arc(previous.area, area.left).min(TIED),
            // Half a tie looks like half a slur, so it is never sure.
            None => {
                let start = Area { right: area.left - px(1.5), ..area };
                let arriving = line.arc(start, area.left).min(UNTIED);
                self.arc_over.min(TIED).max(arriving)
            }
        };
        if let Some(tied) = self.symbols.last_mut().filter(|_| arc >= TIED) {
            let apart = vec![*tied, Symbol::note(pitch_at(steps), length)];
            tied.length.0 = tied.length.0.saturating_add(length.0);
            let of_tied =
                self.guesses.iter_mut().filter(|it| it.index == Some(self.symbols.len() - 1));
            for second in of_tied.filter_map(|guess| guess.second.as_mut()?.symbols.last_mut()) {
                second.length.0 = second.length.0.saturating_add(length.0);
            }
            if head.other_halvings.is_some() {
                self.guess(place, "the length of this tied note is unclear", None, true);
            }
            if arc < 1.0 {
                self.guesses.push(Guess {
                    place,
                    why: "this note is read as tied to the one before".to_owned(),
                    is_about_time: false,
                    index: Some(self.symbols.len() - 1),
                    second: Some(SecondReading::new(apart, 1)),
                });
            }
            return;
        }
        self.push(Symbol::note(pitch_at(steps), length), place);
        if (exact - exact.round()).abs() > OFF_STEP {
            let other = steps + if exact > exact.round() { 1 } else { -1 };
            self.guess(
                place,
                "this head lies between a line and a space",
                Some(Symbol::note(pitch_at(other), length)),
                false,
            );
        }
        if let Some(halvings) = head.other_halvings {
            let second = Symbol::note(pitch_at(steps), line.length(index, halvings));
            self.guess(place, "the length of this note is unclear", Some(second), true);
        }
        if arc >= UNTIED {
            self.doubt(place, "this note may be tied to the one before");
        }
    }

    fn push(&mut self, symbol: Symbol, place: SensedPlace) {
        self.known += 1;
        self.symbols.push(symbol);
        self.places.push(place);
    }

    fn doubt(&mut self, place: SensedPlace, why: &str) {
        self.guess(place, why, None, false);
    }

    /// Where most bars have one length, another shows a tuplet, or something missed or misread. The
    /// first and the last may be short.
    fn check_bars(&mut self) {
        let bars = std::mem::take(&mut self.bars);
        let mut lengths = Vec::from_iter(bars.iter().map(|bar| bar.0));
        lengths.sort_unstable();
        let commonest = lengths.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
        let Some(usual) = commonest.filter(|same| same.len() >= 2 && same.len() * 2 > bars.len())
        else {
            return;
        };
        for (index, &(length, place)) in bars.iter().enumerate() {
            let is_inner = index > 0 && index + 1 < bars.len();
            if length > usual[0] || length < usual[0] && is_inner {
                self.doubt(
                    place,
                    "the bar that ends here is not as long as the others, so it may be misread",
                );
            }
        }
    }

    /// A `second` reading is that of the last symbol.
    fn guess(
        &mut self,
        place: SensedPlace,
        why: &str,
        second: Option<Symbol>,
        is_about_time: bool,
    ) {
        let index = second.map(|_| self.symbols.len() - 1);
        let second = second.map(|symbol| SecondReading::new(vec![symbol], 1));
        self.guesses.push(Guess { place, why: why.to_owned(), is_about_time, index, second });
    }

    fn end_melody(&mut self) {
        self.check_bars();
        if !self.symbols.is_empty() {
            let (places, guesses) =
                (std::mem::take(&mut self.places), std::mem::take(&mut self.guesses));
            let (symbols, origin) =
                (std::mem::take(&mut self.symbols), Origin::Sensed { places, guesses });
            self.melodies.push(Melody { symbols, origin, marks: Vec::new() });
        }
    }

    pub fn finish(mut self) -> Result<Vec<Melody>, Error> {
        self.end_melody();
        if let Some(Origin::Sensed { guesses, .. }) =
            self.melodies.last_mut().map(|it| &mut it.origin)
        {
            guesses.append(&mut self.guesses);
        }
        let has_notes = self.melodies.iter().flat_map(|it| &it.symbols).any(|it| !it.is_rest());
        if has_notes && self.unknown * 3 <= self.known {
            return Ok(self.melodies);
        }
        let message = "the staves hold no printed notes that can be read: they may be empty, written by hand, too blurred, or of unusual shapes";
        Err(Error::new(Code::StavesNoNotes, message)
            .with_help(format!("give a sharper picture,\n{TYPE_THEM}"))
            .at_start())
    }
}

impl Line<'_> {
    fn place(&self, area: Area) -> SensedPlace {
        let area = page_area(self.stave, area);
        let [x, y, width, height] =
            [area.left, area.top, area.width(), area.height()].map(|it| it as u32);
        SensedPlace::Pixels { stave: self.number, x, y, width, height }
    }

    fn has_tie(&self, head: Area) -> bool {
        self.glyphs.iter().any(|it| it.kind == Kind::Tie && it.area.left == head.right)
    }

    /// It opens a bar, and that bar is not empty.
    fn may_have_time_signature(&self, index: usize) -> bool {
        let is_other = |it: &&Glyph| {
            !matches!(
                it.kind,
                Kind::TimeSignature | Kind::Dot | Kind::Tie | Kind::Octave | Kind::Tuplet
            )
        };
        let before = self.glyphs[..index].iter().rfind(is_other).map(|it| it.kind);
        let after = self.glyphs[index..].iter().find(is_other).map(|it| it.kind);
        !matches!(before, Some(Kind::Note(_) | Kind::Rest(_)))
            && (before, after) != (Some(Kind::BarLine), Some(Kind::BarLine))
    }

    /// The note that the accidental at `index` stands before. That of a double flat may come between.
    fn note_of(&self, index: usize) -> Option<usize> {
        let Glyph { kind: Kind::Accidental(semitones, y), area } = self.glyphs[index] else {
            return None;
        };
        let row_of = |glyph: &Glyph| match glyph.kind {
            Kind::Note(head) => Some(head.y),
            Kind::Accidental(-1, y) if semitones == -1 => Some(y as f32),
            _ => None,
        };
        let is_level =
            |it: &Glyph| row_of(it).is_some_and(|row| (row - y as f32).abs() < px(0.4) as f32);
        let mut near = self
            .glyphs
            .iter()
            .zip(0..)
            .skip(index + 1)
            .take_while(|it| it.0.area.left - area.right < px(0.85));
        let (next, at) = near.find(|it| is_level(it.0))?;
        let is_note =
            |it: &Glyph| matches!(it.kind, Kind::Note(_)) && it.area.left - area.right < px(2.0);
        match next.kind {
            Kind::Note(_) => Some(at),
            _ => self.glyphs[at..]
                .iter()
                .zip(at..)
                .take(3)
                .find(|it| is_note(it.0) && is_level(it.0))
                .map(|it| it.1),
        }
    }

    /// The length of the note or rest at `index`, with its dots.
    fn length(&self, index: usize, halvings: u32) -> Length {
        let Glyph { area, kind } = self.glyphs[index];
        let rise = if matches!(kind, Kind::Rest(_)) { px(1.5) } else { px(0.8) };
        let (mut end, mut reach, mut dots) = (area.right, px(1.6), 0);
        let after = self.glyphs[index + 1..]
            .iter()
            .take_while(|it| !matches!(it.kind, Kind::Note(_) | Kind::Rest(_) | Kind::BarLine));
        for dot in after.filter(|it| it.kind == Kind::Dot) {
            let (x, y) = dot.area.centre();
            if (end..=end + reach).contains(&x) && (y - area.centre().1).abs() <= rise && dots < 2 {
                (end, reach, dots) = (dot.area.right, px(0.8), dots + 1);
            }
        }
        let plain = Length::WHOLE.0 >> halvings;
        Length(2 * plain - (plain >> dots))
    }

    /// The part of the columns from `head` to `end` that have an arc over them or under them. The
    /// middle of an arc may have gone with a line, so it counts for more if both its ends show.
    fn arc(&self, head: Area, end: i32) -> f32 {
        let (from, to, y) = (head.right - 1, end.max(head.right) + 1, head.centre().1);
        let along = |top: i32, bottom: i32| {
            let darkest = |from: i32, to: i32| self.rest.darkest(Area::new(from, top, to, bottom));
            let has_ends = darkest(from, from + px(0.6)).min(darkest(to - px(0.6), to)) > 100;
            let inked = (from..=to).filter(|&x| darkest(x, x) > 48).count();
            (inked as f32 / (to - from + 1) as f32) + if has_ends { UNTIED } else { 0.0 }
        };
        along(y - px(1.6), y - 2).max(along(y + 2, y + px(1.6)))
    }
}

/// How far below their steps the heads are, as some programs draw all of them a little off.
fn sag(glyphs: &[Glyph]) -> f32 {
    let step = SPACE as f32 / 2.0;
    let (mut sin, mut cos) = (0.0, 1.0);
    for glyph in glyphs {
        if let Kind::Note(head) = glyph.kind {
            let angle = (head.y - TOP as f32) / step * std::f32::consts::TAU;
            (sin, cos) = (sin + angle.sin(), cos + angle.cos());
        }
    }
    f32::atan2(sin, cos) / std::f32::consts::TAU * step
}
