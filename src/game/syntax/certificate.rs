//! A certificate, as in `grammar/certificate.abnf`. `docs/certificates.md` says what it means.

use std::io::Read;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::space1;
use nom::combinator::{eof, opt, value};
use nom::multi::{many0, many1};
use nom::sequence::{preceded, terminated};

use crate::report::{Code, size};
use crate::source::parse::{Fault, Parsed, Text, number, parse_line};
use crate::source::{Character, Line, LineBuf, Lines};
use crate::{Error, limits};

/// The first word.
pub const NAME: &str = "sylver-certificate";

/// What a certificate says. Each part comes with its line.
pub struct Certificate {
    pub position: (Vec<u64>, LineBuf),
    pub claim: (Claim, LineBuf),
    pub layers: Vec<(Layer, LineBuf)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Lost(Reason),
    /// A move, and why the position after it is lost.
    WonWith(u64, Reason),
    WonByEnder,
}

/// Why a position is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Layers,
    Search,
    Hutchings,
    Pair,
}

/// A position with gcd 2, how many of its rows to work out, and what they show.
#[derive(Debug)]
pub struct Layer {
    pub numbers: Vec<u64>,
    pub rows: u64,
    pub period: Option<u64>,
    pub is_lost: bool,
    pub won_with: Option<u64>,
}

pub fn certificate(reader: impl Read) -> Result<Certificate, Error> {
    let mut reader = reader.take(limits::CERTIFICATE_BYTES + 1);
    let read = parts(&mut reader);
    if reader.limit() == 0 {
        let message = format!("the certificate is over {}", size(limits::CERTIFICATE_BYTES));
        return Err(Error::new(Code::LimitCertificate, message).at_start());
    }
    read
}

fn parts(reader: impl Read) -> Result<Certificate, Error> {
    let lines = &mut Lines::open(reader)?;
    let cut_short = |what| {
        Error::new(Code::GameBadCertificate, format!("the certificate ends before its {what}"))
            .with_help("write it again with `game moves --certificate FILE`")
            .at_start()
    };
    next(lines, version, "`sylver-certificate 1`, the only version that this program reads")?
        .ok_or_else(|| cut_short("first line"))?;
    let position = next(lines, position, "`position`, and the numbers played")?
        .ok_or_else(|| cut_short("position"))?;
    let claim =
        next(lines, claim, "`lost by REASON`, `won with MOVE by REASON` or `won by ender`")?
            .ok_or_else(|| cut_short("claim"))?;
    let form = "`layer NUMBERS rows N`, then perhaps `period N`, and `lost` or `won with MOVE`";
    let layers = std::iter::from_fn(|| next(lines, layer, form).transpose());
    Ok(Certificate { position, claim, layers: layers.collect::<Result<_, _>>()? })
}

/// Parses the next line that is not blank, which should have the `form`.
fn next<T>(
    lines: &mut Lines<'_>,
    parser: fn(Text<'_>) -> Parsed<'_, T, ()>,
    form: &str,
) -> Result<Option<(T, LineBuf)>, Error> {
    let Some(line) = lines.next_filled()? else { return Ok(None) };
    let parsed = parse_line(line, terminated(parser, eof)).map_err(|at| bad(line, at, form))?;
    Ok(Some((parsed, LineBuf { number: line.number, text: line.text.to_vec() })))
}

fn version(input: Text<'_>) -> Parsed<'_, (), ()> {
    (tag(NAME), word("1")).map(drop).parse(input)
}

fn position(input: Text<'_>) -> Parsed<'_, Vec<u64>, ()> {
    preceded(tag("position"), many0(spaced_number)).parse(input)
}

fn claim(input: Text<'_>) -> Parsed<'_, Claim, ()> {
    let reason = || {
        let layers = value(Reason::Layers, word("layers"));
        let search = value(Reason::Search, word("search"));
        let hutchings = value(Reason::Hutchings, word("hutchings"));
        preceded(word("by"), alt((layers, search, hutchings, value(Reason::Pair, word("pair")))))
    };
    let won = preceded((tag("won"), word("with")), (spaced_number, reason()));
    alt((
        preceded(tag("lost"), reason()).map(Claim::Lost),
        value(Claim::WonByEnder, (tag("won"), word("by"), word("ender"))),
        won.map(|(number, reason)| Claim::WonWith(number, reason)),
    ))
    .parse(input)
}

fn layer(input: Text<'_>) -> Parsed<'_, Layer, ()> {
    let (input, numbers) = preceded(tag("layer"), many1(spaced_number)).parse(input)?;
    let (input, rows) = preceded(word("rows"), spaced_number).parse(input)?;
    let (input, period) = opt(preceded(word("period"), spaced_number)).parse(input)?;
    let won = preceded((word("won"), word("with")), spaced_number);
    let (input, verdict) = opt(alt((value(None, word("lost")), won.map(Some)))).parse(input)?;
    let (is_lost, won_with) = (verdict == Some(None), verdict.flatten());
    Ok((input, Layer { numbers, rows, period, is_lost, won_with }))
}

fn word<'a>(text: &'static str) -> impl Parser<Text<'a>, Output = (), Error = Fault<()>> {
    (space1, tag(text)).map(drop)
}

fn spaced_number(input: Text<'_>) -> Parsed<'_, u64, ()> {
    preceded(space1, number).map(|number| number.value).parse(input)
}

fn bad(line: Line<'_>, fault: Fault<()>, form: &str) -> Error {
    let found = Character::at(line, fault.at);
    Error::new(Code::GameBadCertificate, "this is not a line of a certificate")
        .with_labels([line.label(found.span, "it goes wrong from here")])
        .with_help(found.cure().unwrap_or_else(|| format!("expected {form}")))
}
