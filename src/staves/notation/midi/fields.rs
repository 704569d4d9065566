//! Reads another field of a MIDI track in place of its pitches.

use std::collections::BTreeSet;

use super::file::{Sounded, Track};
use crate::limits;
use crate::staves::melody::origin::Touch;
use crate::staves::notation::pick::Field;

/// The fewest notes in which a field is tried as a code.
const FEWEST_NOTES: usize = 4;

/// Gives each note of `track` the value of `field` as its MIDI number.
pub fn substitute(track: &mut Track, field: Field) {
    if field == Field::Text {
        let note = |(tick, byte): (u32, u8)| Sounded {
            start: tick,
            end: tick,
            semitone: byte,
            is_released: true,
            touch: Touch::default(),
        };
        track.notes = text(track).take(limits::TUNE_GLYPHS).map(note).collect();
        return;
    }
    if field == Field::OddVelocity {
        let (usual, _) = usual_velocity(track);
        track.notes.retain(|note| note.touch.velocity != usual);
    }
    track.notes.iter_mut().for_each(|note| note.semitone = value(note.touch, field));
}

/// The fields of `track` that vary enough to hold a message.
pub fn worth_trying(track: &Track) -> Vec<Field> {
    let varies = |field: &Field| {
        let values = BTreeSet::from_iter(track.notes.iter().map(|note| value(note.touch, *field)));
        values.len() > 1 && track.notes.len() >= FEWEST_NOTES
    };
    let mut fields = vec![Field::Velocity, Field::Channel, Field::Program];
    fields.retain(varies);
    let (_, usual) = usual_velocity(track);
    let is_filled = usual * 3 > track.notes.len() && track.notes.len() - usual >= FEWEST_NOTES;
    fields.extend(is_filled.then_some(Field::OddVelocity));
    // Any title reads as language, so only the braces of a flag make a text a message.
    let has_flag = text(track).skip_while(|it| it.1 != b'{').any(|it| it.1 == b'}');
    fields.extend(has_flag.then_some(Field::Text));
    fields
}

fn value(touch: Touch, field: Field) -> u8 {
    match field {
        Field::Channel => touch.channel,
        Field::Program => touch.program,
        _ => touch.velocity,
    }
}

/// The commonest velocity, and how many notes have it.
fn usual_velocity(track: &Track) -> (u8, usize) {
    let mut counts = [0; 128];
    track.notes.iter().for_each(|note| counts[usize::from(note.touch.velocity)] += 1);
    (0..).zip(counts).max_by_key(|&(_, count)| count).unwrap_or_default()
}

/// Each byte of the texts, and its tick. A space parts two texts, unless they are lyrics or letters.
fn text(track: &Track) -> impl Iterator<Item = (u32, u8)> {
    track.texts.iter().enumerate().flat_map(|(index, event)| {
        let is_apart = event.kind != "lyric" && event.text.len() > 1;
        let space = (is_apart && index + 1 < track.texts.len()).then_some(b' ');
        event.text.iter().copied().chain(space).map(|byte| (event.tick, byte))
    })
}
