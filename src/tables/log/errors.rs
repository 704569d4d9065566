//! Says why a text has no stamps.

use super::times::partial_stamp;
use crate::Error;
use crate::dates::infer::GivenFormat;
use crate::report::Code;
use crate::tables::container::{Chunk, Malformed};

pub fn no_stamp(head: Chunk<'_>, format: Option<&GivenFormat>) -> Malformed {
    const OTHER_FORM: &str = "for another form, say --from PATTERN, --from unix or --from unix-ms";
    let error = |message: &str, help| Error::new(Code::DatesNoDateColumn, message).with_help(help);
    if format.is_some() {
        let help = "the format must read a whole stamp, and nothing before or after it".to_owned();
        return error("the lines have no stamps in the format of --from", help).at_start().into();
    }
    let Some(stamp) = partial_stamp(head) else {
        let help =
            "a stamp has a day, a month and a year, and stands at the same place in its lines";
        return error("the lines have no stamps", format!("{help}\n{OTHER_FORM}"))
            .at_start()
            .into();
    };
    let help = "a missing year is never guessed: export the log with one, \
                as `journalctl -o short-iso` does";
    let message = "the stamps have no year, or are in an unknown form";
    let mark = head.mark_text(stamp, "a time, but no whole date can be read");
    Malformed { error: error(message, format!("{help}\n{OTHER_FORM}")), marks: vec![mark] }
}
