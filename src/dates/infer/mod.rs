//! Works out how a column of dates is written: strings in, typed findings out.
//!
//! Push every cell of a column into its [`Evidence`]. [`Evidence::finish`] gives an [`Inference`],
//! and [`Inference::resolve`] a [`Parser`] for the same cells.
//!
//! ```
//! use unriddle::dates::infer::{Evidence, Options, Order, Policy, Verdict};
//!
//! let cells = ["03/04/2021", "25/03/2021", "NA"];
//! let mut evidence = Evidence::new(Options::new(2026));
//! cells.iter().zip(0..).for_each(|(text, row)| evidence.push(text, row));
//!
//! let inference = evidence.finish();
//! assert_eq!((inference.verdict, inference.groups[0].order), (Verdict::Proved, Some(Order::Dmy)));
//!
//! let mut parser = inference.resolve(Policy::Proof).unwrap();
//! assert_eq!(parser.parse("03/04/2021").unwrap().unwrap().to_string(), "2021-04-03");
//! assert_eq!(parser.parse("NA"), Ok(None));
//! ```
//!
//! Evidence from chunks, files or machines [merges](Evidence::merge) in any order. A [`Survey`]
//! judges the columns of a table together: it tells date columns from others, and weighs headers,
//! titles and neighbouring columns. Nothing here reads a file or the clock, or words a message.

mod column;
mod evidence;
mod findings;
mod judge;
mod model;
mod options;
mod parser;
mod read;
mod relations;
mod stored;
mod survey;
mod value;

pub use self::column::Column;
pub use self::evidence::{Cells, Evidence, Witness};
pub use self::findings::{
    Basis, Choice, Contradiction, Damage, DamageKind, DateField, Doubt, Group, Inference,
    InvalidCells, Policy, Precision, Reason, Skipped, Slip, Verdict, Warning,
};
pub(crate) use self::findings::{Hint, Shape};
#[doc(hidden)]
pub use self::judge::header::Header;
pub use self::options::{Calendar, Options, Serials, Swaps};
pub use self::parser::Parser;
pub use self::read::format::{CellFormat, Spelling};
pub use self::read::given::GivenFormat;
pub use self::read::pattern::PatternLimit;
#[doc(hidden)]
pub use self::read::shapes::Shapes;
pub(crate) use self::read::variant::serial_date;
pub use self::relations::Relations;
pub use self::stored::envelope::Incompatible;
pub use self::survey::Survey;
pub use self::value::{Time, Value};
pub use super::cell::fault::{Fault, FaultKind};
pub use super::cell::names::Language;
pub use super::order::Order;
pub use super::years::Years;
