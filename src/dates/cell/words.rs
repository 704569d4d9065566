//! The names of months and weekdays, in lower case and without accents.

use std::sync::LazyLock;

use foldhash::HashMap;

/// English, Polish, German, French and Spanish, with abbreviations. The Roman numeral is last.
const MONTHS: [&str; 12] = [
    "january jan styczen stycznia styczniu sty stycz januar janner jaenner janvier janv enero ene i",
    "february feb febr luty lutego lutym lut februar feber fevrier fevr fev febrero ii",
    "march mar marzec marca marcu marz maerz mrz mars marzo iii",
    "april apr kwiecien kwietnia kwietniu kwi kwiec avril avr abril abr iv",
    "may maj maja maju mai mayo v",
    "june jun czerwiec czerwca czerwcu cze czerw juni juin junio vi",
    "july jul lipiec lipca lipcu lip juli juillet juil juill julio vii",
    "august aug sierpien sierpnia sierpniu sie sierp aout aou agosto ago viii",
    "september sep sept wrzesien wrzesnia wrzesniu wrz wrzes septembre septiembre setiembre set ix",
    "october oct pazdziernik pazdziernika pazdzierniku paz pazdz oktober okt octobre octubre x",
    "november nov listopad listopada listopadzie lis listop novembre noviembre xi",
    "december dec grudzien grudnia grudniu gru grudz dezember dez decembre diciembre dic xii",
];

const WEEKDAYS: [&str; 7] = [
    "monday mon",
    "tuesday tue tues",
    "wednesday wed",
    "thursday thu thur thurs",
    "friday fri",
    "saturday sat",
    "sunday sun",
];

/// No name is longer.
const LONGEST: usize = 12;

type Index = HashMap<&'static [u8], i8>;

/// The month that `word` names, from 1.
pub fn month(word: &[u8]) -> Option<i8> {
    static INDEX: LazyLock<Index> = LazyLock::new(|| index(&MONTHS));
    look_up(&INDEX, word)
}

/// The weekday that `word` names, from 1 for Monday.
pub fn weekday(word: &[u8]) -> Option<i8> {
    static INDEX: LazyLock<Index> = LazyLock::new(|| index(&WEEKDAYS));
    look_up(&INDEX, word)
}

pub fn is_roman(word: &[u8]) -> bool {
    word.iter().all(|letter| b"ivxIVX".contains(letter))
}

fn index(names: &[&'static str]) -> Index {
    let numbered = names.iter().zip(1..);
    numbered.flat_map(|(names, n)| names.split(' ').map(move |name| (name.as_bytes(), n))).collect()
}

fn look_up(index: &Index, word: &[u8]) -> Option<i8> {
    let mut buffer = [0; LONGEST];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    index.get(&*lower).copied()
}
