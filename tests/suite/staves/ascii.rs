//! ASCII staves: the cipher, the grammar, and damage to a good stave.

use pretty_assertions::assert_eq;
use unriddle::{Error, dump};

use crate::support::{Grammar, fixture};

type Rows = Vec<Vec<u8>>;

fn is_line(row: usize) -> bool {
    row >= 2 && row.is_multiple_of(2)
}

/// Draws notes, given as the head's row and the length, with `None` for a rest.
fn draw(glyphs: &[Option<(usize, usize)>], mut gap: impl FnMut() -> usize) -> Rows {
    let mut marks = Vec::new();
    let mut column = gap();
    for &glyph in glyphs {
        match glyph {
            None => marks.push((5, column, b'-')),
            Some((row, length)) => {
                marks.push((row, column, b'o'));
                marks.extend((row - 2..=row).map(|row| (row, column + 1, b'|')));
                marks.extend((length < 4).then_some((row - 2, column + 2, b'\\')));
                marks.extend((length == 1).then_some((row - 1, column + 2, b'\\')));
                marks.extend((length == 3).then_some((row, column + 2, b'.')));
            }
        }
        column = marks.last().unwrap().1 + 1 + gap();
    }
    let mut rows: Rows =
        (0..11).map(|row| vec![if is_line(row) { b'-' } else { b' ' }; column]).collect();
    marks.into_iter().for_each(|(row, column, mark)| rows[row][column] = mark);
    rows
}

fn text(rows: &[Vec<u8>]) -> Vec<u8> {
    rows.iter().flat_map(|row| row.iter().copied().chain([b'\n'])).collect()
}

fn decode(text: &[u8]) -> Vec<Result<String, Error>> {
    unriddle::staves::decode(text).collect()
}

fn sample_staves() -> Vec<Rows> {
    let lines: Rows = fixture("staves/ok/sample.in").lines().skip(1).map(Vec::from).collect();
    lines.chunks(12).map(|rows| rows[..11].to_vec()).collect()
}

/// What each row spells at lengths 1 to 4, from row 2 (F5) down to row 10 (E4).
const LETTERS: [&[u8; 4]; 9] =
    [b"FMT?", b"ELSZ", b"DKRY", b"CJQX", b"BIPW", b"AHOV", b"GNU?", b"FMT?", b"ELSZ"];

#[test]
fn random_staves_spell_their_letters() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..500 {
        let (mut input, mut expected) = (Vec::new(), Vec::new());
        for _ in 0..rng.usize(1..4) {
            let glyphs: Vec<_> = (0..rng.usize(0..6))
                .map(|_| (rng.u8(..4) > 0).then(|| (rng.usize(2..=10), rng.usize(1..=4))))
                .collect();
            let letter = |glyph: &Option<(usize, usize)>| {
                glyph.map_or(b' ', |(row, length)| LETTERS[row - 2][length - 1])
            };
            let message: String = glyphs.iter().map(letter).map(char::from).collect();
            expected.push(if message.contains('?') {
                Err("staves::no_letter")
            } else {
                Ok(message)
            });
            let rows = draw(&glyphs, || rng.usize(1..4));
            // Editors drop the blank rows above a stave.
            let dropped =
                rows.iter().take_while(|row| row.trim_ascii().is_empty() && rng.bool()).count();
            input.extend(text(&rows[dropped..]));
            input.extend(b"\n".repeat(rng.usize(1..3)));
        }
        let actual: Vec<_> =
            decode(&input).into_iter().map(|m| m.map_err(|error| error.code())).collect();
        assert_eq!(actual, expected, "\n{}", String::from_utf8_lossy(&input));
    }
}

fn matches(grammar: &Grammar, rows: &Rows) -> bool {
    let row_fits = |(row, cells): (usize, &Vec<u8>)| {
        grammar.matches(
            if is_line(row) { "staff-line" } else { "space-row" },
            str::from_utf8(cells).unwrap(),
        )
    };
    let cell = |row: usize, column: usize| match rows[row][column] {
        b'-' if is_line(row) => ' ',
        b'\t' => ' ',
        mark => char::from(mark),
    };
    let columns: String =
        (0..rows[0].len()).flat_map(|c| (0..11).map(move |r| cell(r, c))).collect();
    rows.iter().enumerate().all(row_fits) && grammar.matches("stave", &columns)
}

/// Each stave that differs from `rows` in one cell, with that cell's row and column.
fn one_cell_changes(rows: &Rows) -> impl Iterator<Item = (Rows, usize, usize)> {
    let cells = (0..11).flat_map(|row| (0..rows[0].len()).map(move |column| (row, column)));
    cells.flat_map(move |(row, column)| {
        b" -o|\\.x\t".iter().filter(move |&&mark| mark != rows[row][column]).map(move |&mark| {
            let mut changed = rows.clone();
            changed[row][column] = mark;
            (changed, row, column)
        })
    })
}

#[test]
fn the_parser_accepts_what_the_grammar_does() {
    let grammar = Grammar::load("staves");
    for row in 2..=10 {
        let glyphs = [Some((row, 1)), Some((row, 2)), None, Some((row, 3)), Some((row, 4))];
        let mut gaps = [1, 1, 3, 1, 1, 2].into_iter();
        let rows = draw(&glyphs, || gaps.next().unwrap());
        assert!(matches(&grammar, &rows));
        for (changed, ..) in one_cell_changes(&rows) {
            let text = text(&changed);
            assert_eq!(
                dump::staves::glyphs(&text).is_ok(),
                matches(&grammar, &changed),
                "\n{}",
                String::from_utf8_lossy(&text)
            );
        }
    }
}

#[test]
fn a_one_cell_change_makes_one_error_beside_that_cell() {
    let (mut rejected, mut exact) = (0, 0);
    for (changed, row, column) in sample_staves().iter().flat_map(one_cell_changes) {
        let text = text(&changed);
        let results = decode(&text);
        assert_eq!(results.len(), 1, "\n{}", String::from_utf8_lossy(&text));
        if let Err(error) = &results[0] {
            let (line, found) = (error.line().unwrap() as usize, error.column().unwrap());
            assert!(found.abs_diff(column + 1) <= 2, "{error}\n{}", String::from_utf8_lossy(&text));
            rejected += 1;
            exact += usize::from((line, found) == (row + 1, column + 1));
        }
    }
    assert!(exact * 100 > rejected * 98, "{exact} of {rejected} errors name the very cell");
}

#[test]
fn a_lost_or_doubled_row_never_gives_another_message() {
    for rows in sample_staves() {
        let message = decode(&text(&rows)).remove(0).unwrap();
        for row in 0..11 {
            let (mut lost, mut doubled) = (rows.clone(), rows.clone());
            lost.remove(row);
            doubled.insert(row, rows[row].clone());
            for changed in [lost, doubled] {
                let first = decode(&text(&changed)).remove(0);
                assert!(first.ok().is_none_or(|read| read == message), "row {row} of {message}");
            }
        }
    }
}

#[test]
fn a_stave_may_be_a_million_columns_wide() {
    let rows = draw(&vec![Some((7, 1)); 250_000], || 1);
    assert_eq!(decode(&text(&rows)).remove(0).unwrap(), "A".repeat(250_000));
}
