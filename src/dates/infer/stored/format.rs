//! The body of stored evidence, version 2. A change here needs a new version and a migration.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::dates::infer::evidence::group::CellFeature;
use crate::dates::infer::{CellFormat, FaultKind, Options, Order, PatternLimit, Witness};

#[derive(Serialize, Deserialize)]
pub struct Stored {
    pub options: Options,
    pub input: u32,
    pub missing: u64,
    /// Of months and weekdays.
    pub names: BTreeSet<String>,
    pub formats: Vec<StoredFormat>,
    pub invalid: Vec<StoredInvalid>,
    pub runs: Vec<StoredRun>,
    pub runs_at_each_end: usize,
    pub has_gap: bool,
    pub is_ordered: bool,
}

#[derive(Serialize, Deserialize)]
pub struct StoredFormat {
    pub format: CellFormat,
    pub meaning: Option<(String, i8)>,
    /// Some orders, how many cells fit just those, and the first.
    pub fitting: Vec<(Vec<Order>, u64, Witness)>,
    pub orders: Vec<StoredOrder>,
    pub features: BTreeSet<CellFeature>,
    pub limits: BTreeSet<PatternLimit>,
    pub times: StoredTimes,
}

/// An order that fits every cell.
#[derive(Serialize, Deserialize)]
pub struct StoredOrder {
    pub order: Order,
    pub differs_from: Vec<Order>,
    pub patterns: Vec<((u32, u64), String)>,
    /// The earliest date and the latest, of all with known years and of each two-digit year.
    pub ends: Vec<StoredDate>,
    pub unswapped_ends: Vec<StoredDate>,
}

/// Year, month and day; for a two-digit year its possible centuries modulo 4, as bits; a cell.
pub type StoredDate = ((i16, i8, i8), u8, Option<Witness>);

#[derive(Serialize, Deserialize)]
pub struct StoredTimes {
    pub has_time: bool,
    pub has_month_only: bool,
    pub fraction_digits: u8,
    pub with_offset: Option<Witness>,
    #[serde(default)]
    pub with_zone_name: Option<Witness>,
    pub has_no_offset: bool,
}

#[derive(Serialize, Deserialize)]
pub struct StoredInvalid {
    pub kind: FaultKind,
    pub meaning: Option<(String, i8)>,
    pub rows: u64,
    pub witnesses: Vec<Witness>,
}

/// The input, row and text of its first cell; its rows; a number that only runs with one date
/// share, or 0; its last minute; whether it starts a table.
#[derive(Serialize, Deserialize)]
pub struct StoredRun(pub u32, pub u64, pub String, pub u32, pub u32, pub u16, pub bool);
