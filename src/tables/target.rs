//! What dates are converted to.

use std::io::Write;
use std::str::FromStr;

use jiff::civil::DateTime;
use jiff::fmt::strtime;

use crate::dates::Reading;
use crate::dates::infer::Value;

#[derive(Clone, Debug)]
pub enum Target {
    Iso,
    /// Days from 2001-11-04.
    Days,
    /// A strftime pattern that is known to work for any date and time.
    Pattern(String),
}

impl Target {
    #[inline(always)]
    pub fn write(&self, out: &mut Vec<u8>, value: Value) {
        match self {
            Self::Iso => value.write(out),
            Self::Days => {
                let days = Reading::new(value.datetime().date()).days();
                out.extend_from_slice(itoa::Buffer::new().format(days).as_bytes());
            }
            // Writing to a vector cannot fail, and the pattern was tried when it was parsed.
            Self::Pattern(pattern) => _ = write!(out, "{}", value.datetime().strftime(pattern)),
        }
    }

    /// Every byte that it can write, unless it can write any.
    pub fn alphabet(&self) -> Option<&'static [u8]> {
        (!matches!(self, Self::Pattern(_))).then_some(b"0123456789-+:.TZ")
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
