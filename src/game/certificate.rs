//! Writes why a position is won or lost, for [`checker`](super::checker) or any other to replay.

use std::fmt::Write;

use super::answer::Answer;
use super::even_position::LayerCell;
use super::history::{History, Searchable};
use super::search::{Forecast, Goal, Solver, Stop};
use super::syntax::certificate::{Layer, NAME};
use super::theorems::Theorem;

/// For the same forecast, the checker's search is this much slower than its layers.
const SEARCH_SLOWNESS: u64 = 16;

/// The certificate of an `answer` that says who wins.
///
/// It takes no verdict from a store on trust: what the solver does not hold is searched
/// again. If that contradicts the answer, there is no certificate.
pub fn text(
    solver: &mut Solver,
    history: &History,
    answer: &Answer,
) -> Result<Option<String>, Stop> {
    // A game with a bound is the position in which all larger numbers are played.
    let history = match (&history.position, history.bound) {
        (Some(position), Some(_)) => History::leading_to(position.clone(), None),
        _ => history.clone(),
    };
    let mut text = format!("{NAME} 1\nposition{}\n", spaced(&history.played));
    let (claim, lost) = match (answer.is_lost, answer.moves.winning.first()) {
        (Some(true), _) => ("lost".to_owned(), history),
        (_, Some(&number)) => (format!("won with {number}"), history.after(number)),
        _ => return Ok(answer.theorem.map(|_| text + "won by ender\n")),
    };
    let Some((reason, layers)) = why_lost(solver, &lost, answer.is_known)? else { return Ok(None) };
    _ = writeln!(text, "{claim} by {reason}");
    for Layer { numbers, rows, period, is_lost, won_with } in layers {
        _ = write!(text, "layer{} rows {rows}", spaced(&numbers));
        text.extend(period.map(|period| format!(" period {period}")));
        text.extend(won_with.map(|number| format!(" won with {number}")));
        text += if is_lost { " lost\n" } else { "\n" };
    }
    Ok(Some(text))
}

type Why = (&'static str, Vec<Layer>);

fn why_lost(solver: &mut Solver, lost: &History, is_stored: bool) -> Result<Option<Why>, Stop> {
    match Theorem::find(lost) {
        Some(Theorem::Prime { is_played: true, .. }) => return Ok(Some(("hutchings", vec![]))),
        Some(Theorem::LostPair { reply: None, .. }) => return Ok(Some(("pair", vec![]))),
        Some(_) => return Ok(None),
        None => {}
    }
    let is_cheaper = |cell: &LayerCell| {
        let search = lost.position.as_ref().map(Forecast::of_finite);
        let work = search.map_or(u64::MAX, |search| search.work.saturating_mul(SEARCH_SLOWNESS));
        search.is_none() || Forecast::of_layers(&cell.even).work < work
    };
    let layers = if let Some(cell) = LayerCell::new(&lost.played).filter(is_cheaper) {
        solver.with_room(Some(&cell.even), |solver| solver.prove_cell(&cell))?
    } else if let Some(position) = &lost.position {
        let again = is_stored.then(|| solver.analyse(position, Goal::Outcome));
        if let Some(stop) = again.as_ref().and_then(|it| it.stopped) {
            return Err(stop);
        }
        let holds = again.is_none_or(|it| it.is_lost() == Some(true));
        return Ok(holds.then_some(("search", vec![])));
    } else {
        let Ok(Searchable::Even(even)) = lost.searchable() else { return Ok(None) };
        solver.with_room(Some(&even), |solver| solver.prove_even(&even))?
    };
    Ok(layers.map(|layers| ("layers", layers)))
}

fn spaced(numbers: &[impl ToString]) -> String {
    numbers.iter().map(|number| format!(" {}", number.to_string())).collect()
}
