//! Every size limit of the product. `docs/limits.md` states them for users.

/// Bytes in one line of text.
pub const LINE_BYTES: usize = 16 << 20;

/// Bytes in one row of a table, and so in one field.
pub const ROW_BYTES: usize = 16 << 20;

/// Fields in one row of a table whose date columns are to be found.
pub const TABLE_COLUMNS: usize = 100_000;

/// Runs of one date that are weighed at each end of a column.
pub const RUNS_AT_EACH_END: usize = 2048;

/// The same where rows have no order, and so a sample will do.
pub const RUNS_WITHOUT_ORDER: usize = 128;

/// A table with more columns of dates than this shares out so many runs among them.
pub const FULLY_WEIGHED_COLUMNS: usize = 64;
pub const RUNS_IN_WIDE_TABLE: usize = 1 << 16;

/// Objects and arrays of JSON within each other.
pub const JSON_DEPTH: usize = 512;

/// Different paths in JSON, and the bytes of all their names.
pub const JSON_PATHS: usize = 20_000;
pub const JSON_PATH_BYTES: usize = 4 << 20;

/// Bytes in a workbook once it is unpacked, and in the text of its cells.
pub const WORKBOOK_BYTES: u64 = 1 << 30;

/// Cells of all the sheets that are read, each from A1 to its last row and column.
pub const WORKBOOK_CELLS: u64 = 25_000_000;

/// A gzip file may unpack to this many bytes, or to [`UNPACKED_RATIO`] times the bytes read.
pub const UNPACKED_BYTES: u64 = 256 << 20;
pub const UNPACKED_RATIO: u64 = 200;

/// Bytes in a layout file.
pub const LAYOUT_BYTES: u64 = 16 << 20;

/// Bytes of text before the first stave or tune, or the count of a batch.
pub const PREAMBLE_BYTES: u64 = 256 << 10;

/// Dates that `dates explain` reads from standard input.
pub const EXPLAINED_DATES: usize = 100_000;

/// Columns in one ASCII stave.
pub const STAVE_COLUMNS: usize = 4_000_000;

/// Notes and rests in one ABC tune or MIDI file.
pub const TUNE_GLYPHS: usize = 1_000_000;

/// Notes and rests in all the messages that `encode`, `convert` or `crack` hold at once.
pub const SCORE_GLYPHS: usize = 10_000_000;

/// Messages that `encode`, `convert` or `crack` hold at once.
pub const SCORE_MESSAGES: usize = 1_000_000;

/// Notes and rests in one message whose scheme gives a note several readings.
pub const RANKED_NOTES: usize = 10_000;

/// Readings of one such message that `staves decode` ranks.
pub const RANKED_READINGS: i64 = 100;

/// Its notes and rests, times the readings that are ranked.
pub const RANKED_CHARACTERS: usize = 50_000;

/// Bytes in a scheme file, and the columns and the rows of its table.
pub const SCHEME_BYTES: u64 = 64 << 10;
pub const SCHEME_NOTES: u64 = 128;
pub const SCHEME_ROWS: usize = 64;

/// Tracks that play together in a MIDI file, if `staves crack` is to try each of them.
pub const CRACKED_TRACKS: usize = 32;

/// Bytes of a text that is both ABC and a list of notes, and so is read in both ways.
pub const ABC_OR_LIST_BYTES: u64 = 128 << 20;

/// Bytes in a MIDI file.
pub const MIDI_BYTES: usize = 16 << 20;

/// Bytes in a picture or a recording that is read.
pub const MEDIUM_BYTES: u64 = 128 << 20;

/// Pixels in a picture that is read or written, and along one of its sides.
pub const PICTURE_PIXELS: u64 = 40_000_000;
pub const PICTURE_SIDE: u32 = 20_000;

/// The length of all the staves in a picture, in spaces between two lines. A page has about 1,500.
pub const PICTURE_STAVE_SPACES: u64 = 20_000;

/// Seconds in a recording that is read.
pub const RECORDING_SECONDS: u64 = 10 * 60;

/// Seconds of sound in one WAV file that is written.
pub const WAV_SECONDS: usize = 4 * 60 * 60;

/// The largest number that a game position can have available.
pub const GAME_NUMBER: u32 = 65_535;

/// The largest move that `--outcome` searches on its own.
pub const CANDIDATE_MOVE: u32 = 1000;

/// Bytes in a store of lost positions, and in a certificate.
pub const STORE_BYTES: u64 = 64 << 20;
pub const CERTIFICATE_BYTES: u64 = 64 << 20;

/// Bytes in one line at the prompt of `game play`.
pub const PROMPT_BYTES: usize = 4096;

/// Errors shown in one run.
pub const ERRORS_SHOWN: usize = 20;
