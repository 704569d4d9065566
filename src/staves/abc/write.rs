//! Writes one tune for each message.

use std::io::{self, Write};

use crate::staves::ast::{Note, Symbol};
use crate::staves::{EXACT_RESTS, QUARTERS_A_MINUTE};

const GLYPHS_A_LINE: usize = 24;

pub fn write(messages: &[Vec<Symbol>], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "%abc-2.1")?;
    for (symbols, number) in messages.iter().zip(1..) {
        // With no meter there are no bar lines, so no note is split and no bar needs padding.
        writeln!(
            out,
            "\nX:{number}\nT:Stave {number}\nM:none\nL:1/16\nQ:1/4={QUARTERS_A_MINUTE}\nK:C"
        )?;
        writeln!(out, "% {EXACT_RESTS}")?;
        for (index, &symbol) in symbols.iter().enumerate() {
            match symbol {
                Symbol::Rest => write!(out, "z")?,
                Symbol::Note(Note { pitch, .. }) if pitch.octave() == 4 => {
                    write!(out, "{}", pitch.name())?
                }
                Symbol::Note(Note { pitch, .. }) => {
                    write!(out, "{}", pitch.name().to_ascii_lowercase())?
                }
            }
            if symbol.sixteenths() > 1 {
                write!(out, "{}", symbol.sixteenths())?;
            }
            let ends_line = (index + 1) % GLYPHS_A_LINE == 0 && index + 1 < symbols.len();
            out.write_all(if ends_line { b"\n" } else { b" " })?;
        }
        writeln!(out, "|]")?;
    }
    Ok(())
}
