//! What dates are converted to.

use std::io::Write;
use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;

use crate::dates::Reading;
use crate::dates::cell::Time;

#[derive(Clone, Debug)]
pub enum Target {
    Iso,
    /// Days from 2001-11-04.
    Days,
    /// A strftime pattern that is known to work for any date and time.
    Pattern(String),
}

impl Target {
    pub fn write(&self, out: &mut Vec<u8>, date: Date, time: Option<Time>) {
        let moment =
            || DateTime::from(date).saturating_add(time.unwrap_or_default().since_midnight());
        // Writing to a vector cannot fail, and a pattern was tried when it was parsed.
        _ = match (self, time) {
            (Self::Iso, None) => write!(out, "{date}"),
            (Self::Iso, Some(time)) => write!(out, "{date}T{time}"),
            (Self::Days, _) => write!(out, "{}", Reading::new(moment().date()).days()),
            (Self::Pattern(pattern), _) => write!(out, "{}", moment().strftime(pattern)),
        };
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            _ if text.eq_ignore_ascii_case("iso") => Ok(Self::Iso),
            _ if text.eq_ignore_ascii_case("days") => Ok(Self::Days),
            _ if !text.contains('%') => {
                Err("write iso, days, or a strftime pattern such as %d.%m.%Y".to_owned())
            }
            _ => match strtime::format(text, DateTime::default()) {
                Ok(sample) if sample.contains(['\n', '\r']) => {
                    Err("a line break would split the row".to_owned())
                }
                Ok(_) => Ok(Self::Pattern(text.to_owned())),
                Err(error) => Err(format!(
                    "{error} (a pattern has a date and a time to work with, but no offset)"
                )),
            },
        }
    }
}
