//! One column of stamps, and how its stamp is found in a line.

use std::cmp::Reverse;
use std::ops::Range;

use super::cache::StampCache;
use super::follower::Follower;
use super::stamp::{Certainty, Ending, Finder, Precision, Stamp};
use super::style::Style;

pub struct StampColumn {
    pub id: u32,
    pub style: Style,
    /// Whether `--from`, if it is given, is for this column.
    pub has_format: bool,
}

/// What stands at the stamps' place in a line.
pub enum AtPlace {
    /// Its length. It may be mistyped.
    Stamp(usize),
    /// A date that is not placed, written or followed as the stamps are.
    OtherDate(Range<usize>),
    Nothing,
}

impl StampColumn {
    /// `finder`, for stamps that end as this column's do.
    pub fn finder<'a>(&self, finder: Finder<'a>) -> Finder<'a> {
        Finder {
            edge: Some(self.style.edge),
            format: finder.format.filter(|_| self.has_format),
            ..finder
        }
    }

    /// `bytes` and `raw` are the rest of a line, as a chunk has them.
    #[inline]
    pub fn at_start(
        &self,
        finder: Finder<'_>,
        bytes: &[u8],
        raw: &[u8],
        cache: &mut StampCache,
    ) -> AtPlace {
        match cache.find(raw, self.style.edge.follower) {
            Some(length) => AtPlace::Stamp(length),
            None => self.find(self.finder(finder), bytes, raw, cache),
        }
    }

    fn find(
        &self,
        finder: Finder<'_>,
        bytes: &[u8],
        raw: &[u8],
        cache: &mut StampCache,
    ) -> AtPlace {
        let style = &self.style;
        let mistyped = || {
            let may_end = |end: usize| Follower::of(&bytes[end..]).fits(style.edge.follower);
            let near = style.outlines.iter().filter_map(|outline| outline.nearest(bytes, may_end));
            near.min_by_key(|&(edits, length)| (edits, Reverse(length))).map(|(_, length)| length)
        };
        let Some(stamp) = finder.at_start(raw) else {
            // A sound stamp after one word more is out of place, and has no typo.
            let Some(length) = mistyped() else { return AtPlace::Nothing };
            let is_shifted = |&(at, stamp): &(usize, Stamp)| {
                at + stamp.length == length && stamp.precision >= style.precision
            };
            let shifted = finder.in_line(&bytes[..length], &raw[..length]).filter(is_shifted);
            return shifted
                .map_or(AtPlace::Stamp(length), |(at, _)| AtPlace::OtherDate(at..length));
        };
        // `09:00:01 PM: suspend` among stamps without `PM` may be either time.
        if stamp.ending == Ending::Meridiem && stamp.ending > style.edge.allowed(stamp.follower) {
            return AtPlace::OtherDate(0..stamp.length);
        }
        let is_clear = stamp.certainty == Certainty::Clear;
        let has_time = stamp.precision > Precision::Day;
        let fits = stamp.follower.fits(style.edge.follower)
            && if style.precision > Precision::Day { has_time } else { is_clear };
        if fits && stamp.precision >= style.precision {
            // A word for the half of the day may follow where most stamps have one.
            let may_go_on =
                stamp.ending < Ending::Meridiem && style.edge.ending >= Ending::Meridiem;
            if finder.format.is_none() && !may_go_on {
                cache.add(raw, stamp);
            }
            return AtPlace::Stamp(stamp.length);
        }
        // The grammar may have stopped short at a typo.
        match mistyped().filter(|&length| length >= stamp.length) {
            Some(length) => AtPlace::Stamp(length),
            None if fits => AtPlace::Stamp(stamp.length),
            None if is_clear => AtPlace::OtherDate(0..stamp.length),
            None => AtPlace::Nothing,
        }
    }

    /// A stamp like the others, anywhere in a line that has none at their place.
    pub fn out_of_place(
        &self,
        finder: Finder<'_>,
        bytes: &[u8],
        raw: &[u8],
    ) -> Option<Range<usize>> {
        let (at, stamp) = self.finder(finder).in_line(bytes, raw)?;
        (stamp.precision >= self.style.precision && stamp.follower.fits(self.style.edge.follower))
            .then_some(at..at + stamp.length)
    }
}
