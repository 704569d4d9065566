//! The number game.

mod certificates;
mod grammar;
mod moves;
mod replies;
mod solve;
mod store;
mod unbounded;

use serde_json::Value;

use crate::support::unriddle;

/// The exit status and the JSON of `game moves`.
fn report(arguments: &str) -> (i32, Value) {
    let run = unriddle(&format!("game moves --format json {arguments}")).finish();
    (run.status, serde_json::from_slice(&run.stdout).unwrap())
}

fn numbers(list: &Value) -> Vec<u32> {
    serde_json::from_value(list.clone()).unwrap()
}
