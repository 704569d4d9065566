//! What the date grammar yields.

use crate::source::parse::Number;

/// One way to cut a date into three parts. Which part is the day is not yet said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    pub parts: [Number; 3],
}
