//! `--language`

use crate::staves::Language;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(Args)]
pub struct LanguageArg {
    /// The languages that the messages may be in [default: en,pl]
    #[arg(long, value_delimiter = ',', value_parser = language())]
    pub language: Vec<Language>,
}

impl LanguageArg {
    pub fn all(&self) -> &[Language] {
        if self.language.is_empty() { Language::ALL } else { &self.language }
    }
}

pub fn language() -> impl TypedValueParser<Value = Language> {
    let languages = || Language::ALL.iter().copied();
    PossibleValuesParser::new(languages().map(Language::code)).try_map(move |code| {
        languages().find(|language| language.code() == code).ok_or("no such language")
    })
}
