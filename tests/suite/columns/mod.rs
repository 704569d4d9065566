//! Date columns: `dates infer` and `dates convert`.

mod cells;
mod files;
mod generated;
mod output;
