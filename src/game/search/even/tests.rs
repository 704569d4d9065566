//! The layers against the finite search, which shares no logic with them, and against published
//! values.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use pretty_assertions::assert_eq;

use super::rows::{BLOCK_ROWS, Period, Rows};
use super::shapes::Shapes;
use super::*;
use crate::game::Position;
use crate::game::position::common_divisor;
use crate::game::search::Limits;
use crate::machine::Cpu;

fn solver() -> Solver {
    Solver::new(Limits::new(1 << 30).with_threads(NonZeroUsize::new(3).unwrap()))
}

fn even(played: &[u32]) -> EvenPosition {
    EvenPosition::new(played).unwrap()
}

fn analyse(solver: &mut Solver, played: &[u32], goal: Goal) -> EvenAnalysis {
    let analysis = solver.analyse_even(&even(played), goal);
    assert_eq!(analysis.moves.stopped, None, "{played:?}");
    analysis
}

/// The winning moves by the finite search.
fn finite(position: &Position) -> Vec<u32> {
    let analysis = solver().analyse(position, Goal::All);
    assert_eq!(analysis.stopped, None);
    analysis.winning
}

/// Even numbers with gcd 2 that leave at most `even_moves`.
fn random_played(rng: &mut fastrand::Rng, even_moves: usize) -> Vec<u32> {
    loop {
        let least = rng.u32(2..=8);
        let others = (0..rng.usize(1..6)).map(|_| 2 * rng.u32(least..4 * least + 6));
        let played: Vec<_> = others.chain([2 * least]).collect();
        if common_divisor(&played) == 2 && even(&played).even_moves().len() <= even_moves {
            return played;
        }
    }
}

fn check_cell(solver: &mut Solver, played: &[u32]) -> Vec<u32> {
    let winning = solver.winning_in_cell(&LayerCell::new(played).unwrap(), Goal::All).unwrap();
    assert_eq!(winning, finite(&Position::unbounded(played).unwrap()), "{played:?}");
    winning
}

/// Few cells are lost, so each winning move is followed too. Small odd numbers give the cells
/// that are not closed.
#[test]
fn random_cells_agree_with_the_finite_search() {
    let mut rng = fastrand::Rng::with_seed(13);
    let mut solvers = [solver(), solver()];
    (solvers[0].resources.cpu, solvers[0].resources.threads) = (Cpu::Portable, 1);
    let mut lost = 0;
    for round in 0..600 {
        let mut played = random_played(&mut rng, 16);
        let least = 2 * rng.u32(1..[12, 40, 150][round % 3]) + 1;
        played.push(least);
        played.extend((0..rng.usize(..3)).map(|_| least + 2 * rng.u32(1..16)));
        for number in check_cell(&mut solvers[round % 2], &played) {
            let after = [&played[..], &[number]].concat();
            assert!(check_cell(&mut solvers[round % 2], &after).is_empty());
            lost += 1;
        }
    }
    assert!(lost > 500, "only {lost} cells were lost");
}

/// Here a move can reach back over more than one block of rows, or two.
#[test]
fn cells_with_wide_layers_agree_with_the_finite_search() {
    let mut solver = solver();
    for (played, step) in [([4, 134], 6), ([4, 270], 34), ([6, 70], 22)] {
        for odd in (3..300).step_by(step) {
            check_cell(&mut solver, &[played[0], played[1], odd]);
        }
    }
}

#[test]
fn cells_beyond_the_stored_period_agree_with_the_finite_search() {
    let mut solver = solver();
    for played in [[8, 10, 12, 14], [8, 10, 22, 22], [8, 12, 18, 22]] {
        analyse(&mut solver, &played, Goal::All);
        let id = solver.layers.find(&even(&played)).unwrap();
        let stored = (solver.layers[id].rows().blocks() * BLOCK_ROWS) as u32;
        for odd in (2 * stored + 1..).step_by(2).take(6) {
            check_cell(&mut solver, &[&played[..], &[odd]].concat());
        }
    }
}

/// Under a bound, the odd moves up to the bound less twice the largest gap keep their values.
#[test]
fn odd_winning_moves_agree_with_the_game_under_a_bound() {
    let mut rng = fastrand::Rng::with_seed(14);
    let mut found = 0;
    for _ in 0..80 {
        let played = random_played(&mut rng, 13);
        let bound = rng.u16(100..260);
        let last = u32::from(bound) - 2 * even(&played).largest_gap();
        let is_true = |number: &u32| number % 2 == 1 && *number <= last;
        let mut expected = finite(&Position::opening(bound).after_all(&played));
        let mut winning = analyse(&mut solver(), &played, Goal::All).moves.winning;
        expected.retain(is_true);
        winning.retain(is_true);
        assert_eq!(winning, expected, "{played:?} up to {bound}");
        found += winning.len();
    }
    assert!(found > 40, "only {found} odd moves won");
}

#[test]
fn an_odd_move_gives_the_finite_position() {
    let mut rng = fastrand::Rng::with_seed(18);
    for _ in 0..300 {
        let (played, odd) = (random_played(&mut rng, 200), 2 * rng.u32(1..60) + 1);
        let expected = Position::unbounded(&[&played[..], &[odd]].concat()).unwrap();
        assert_eq!(even(&played).after_odd(odd), expected);
    }
}

#[test]
fn a_small_winning_move_decides_a_position_that_is_too_large_to_search() {
    for played in [[16, 34], [4, 2002], [14, 200]] {
        let winning = analyse(&mut solver(), &played, Goal::Outcome).moves.winning[0];
        let after = [played[0], played[1], winning];
        let replies = match Position::unbounded(&after) {
            Ok(position) => finite(&position),
            Err(_) => analyse(&mut solver(), &after, Goal::All).moves.winning,
        };
        assert!(replies.is_empty(), "{after:?} is won by {replies:?}");
    }
}

/// The layers after 8 are large, but 14 refutes it.
#[test]
fn a_move_with_a_small_even_reply_is_not_searched() {
    let mut solver = solver();
    let control = solver.control();
    let search = || solver.analyse_even(&even(&[16, 40, 102]), Goal::All);
    assert!(control.within(1 << 22, search).moves.losing.contains(&8));
}

/// Its layers would not fit the solver's memory. The move is published.
#[test]
fn the_finite_search_finds_small_odd_moves_in_turns_with_the_layers() {
    assert_eq!(analyse(&mut solver(), &[16, 40, 94], Goal::Outcome).moves.winning, [21]);
}

#[test]
fn small_odd_moves_agree_with_the_layers() {
    let mut rng = fastrand::Rng::with_seed(19);
    let (mut solver, mut found) = (solver(), 0);
    for _ in 0..100 {
        let played = random_played(&mut rng, 14);
        let all = analyse(&mut solver, &played, Goal::All).moves.winning;
        let mut small = small_odd::SmallOdd::new(&even(&played), Goal::Least, solver.tuning);
        small.next_turn = u64::MAX;
        small.take_turn(&even(&played), 60, &solver.resources);
        let least = all.into_iter().find(|&number| number % 2 == 1 && number < 60);
        assert_eq!(small.last_wins.then_some(small.last), least, "{played:?}");
        found += usize::from(small.last_wins);
    }
    assert!(found > 20, "only {found} odd moves won");
}

#[test]
fn the_replies_to_odd_moves_repeat_from_the_start_of_the_period() {
    for played in [&[8, 10, 22][..], &[8, 10, 12, 14], &[8, 12, 18, 22]] {
        let OddMoves::Periodic { start, period } = analyse(&mut solver(), played, Goal::All).odd
        else {
            panic!("{played:?} has a period");
        };
        let replies = |odd| finite(&Position::unbounded(&[played, &[odd]].concat()).unwrap());
        for odd in (start..start + period).step_by(2) {
            let raised = replies(odd).into_iter().map(|reply| reply + reply % 2 * period);
            assert_eq!(
                HashSet::<u32>::from_iter(raised),
                HashSet::from_iter(replies(odd + period))
            );
        }
    }
}

#[test]
fn published_lost_positions_are_lost_for_the_published_reason() {
    let short: [&[u32]; 6] =
        [&[4, 6], &[8, 14], &[12, 14, 16], &[12, 16, 22], &[10, 16, 24], &[16, 20, 34]];
    for played in short {
        let analysis = analyse(&mut solver(), played, Goal::All);
        assert_eq!(
            (analysis.is_lost(), analysis.odd),
            (Some(true), OddMoves::QuietEnd { above: even(played).largest_gap() })
        );
    }
    let long: [(&[u32], u32); 6] = [
        (&[8, 10, 22], 8),
        (&[8, 10, 12, 14], 8),
        (&[8, 12, 18, 22], 40),
        (&[8, 12, 26, 30], 240),
        (&[8, 12, 34, 38], 720),
        // This period is not published.
        (&[16, 22, 24, 26, 28, 30, 34], 5040),
    ];
    for (played, expected) in long {
        let analysis = analyse(&mut solver(), played, Goal::All);
        assert_eq!(analysis.is_lost(), Some(true), "{played:?}");
        assert!(
            matches!(analysis.odd, OddMoves::Periodic { period, .. } if period == expected),
            "{played:?}: {analysis:?}"
        );
    }
}

/// The second moves, 405 and 647, are not published.
#[test]
fn published_winning_moves() {
    let won: [(&[u32], &[u32]); 4] = [
        (&[2], &[3]),
        (&[8, 30, 34, 52], &[393, 405]),
        (&[14, 20, 24, 26, 30, 32], &[645, 647]),
        (&[8, 30, 34], &[49337]),
    ];
    for (played, winning) in won {
        assert_eq!(analyse(&mut solver(), played, Goal::All).moves.winning, winning);
    }
}

#[test]
fn every_question_gets_the_same_answer_from_a_new_and_a_used_solver() {
    let mut rng = fastrand::Rng::with_seed(15);
    let mut used = solver();
    for _ in 0..100 {
        let played = random_played(&mut rng, 14);
        let all = analyse(&mut solver(), &played, Goal::All);
        for solver in [&mut solver(), &mut used] {
            let outcome = analyse(solver, &played, Goal::Outcome);
            assert_eq!(outcome.is_lost(), all.is_lost(), "{played:?}");
            assert!(outcome.moves.winning.iter().all(|n| all.moves.winning.contains(n)));
            let least = analyse(solver, &played, Goal::Least);
            assert_eq!(least.moves.winning.first(), all.moves.winning.first(), "{played:?}");
            assert_eq!(analyse(solver, &played, Goal::All).moves.winning, all.moves.winning);
        }
    }
}

#[test]
fn a_search_that_is_cut_short_claims_nothing_false_and_can_go_on() {
    for played in [[8, 30, 34], [12, 16, 22], [8, 10, 22]] {
        let truth = analyse(&mut solver(), &played, Goal::All);
        let check = |partial: EvenAnalysis| {
            assert!(partial.moves.winning.iter().all(|n| truth.moves.winning.contains(n)));
            assert!(partial.moves.losing.iter().all(|n| truth.moves.losing.contains(n)));
            assert!(partial.is_lost().is_none() || partial.is_lost() == truth.is_lost());
            if let OddMoves::Open { decided_to } = partial.odd {
                let mut odd = truth.moves.winning.iter().filter(|&n| n % 2 == 1);
                assert!(odd.all(|n| *n > decided_to || partial.moves.winning.contains(n)));
            }
            partial.moves.stopped
        };
        let mut stops = Vec::new();
        for limit in (0..36).map(|step| 1.7f64.powi(step) as usize) {
            let mut small = Solver::new(Limits::new(limit));
            stops.push(check(small.analyse_even(&even(&played), Goal::All)));
            small.forget();
            assert_eq!(small.resources.budget.used(), 0);

            let mut solver = solver();
            let control = solver.control();
            check(control.within(limit as u64, || solver.analyse_even(&even(&played), Goal::All)));
            let resumed = analyse(&mut solver, &played, Goal::All);
            assert_eq!(resumed.moves.winning, truth.moves.winning);
        }
        assert_eq!((stops[0], stops[35]), (Some(Stop::Memory), None));
    }
}

#[test]
fn room_is_made_by_dropping_just_the_layers_of_other_positions() {
    let (mut solver, kept, other) = (solver(), [10, 16, 24], [12, 16, 22]);
    let truths = [other, kept].map(|played| analyse(&mut solver, &played, Goal::All));
    let (budget, used) = (solver.resources.budget.clone(), solver.resources.budget.used());
    let search = |solver: &mut Solver| match budget.used() < used {
        true => Ok(analyse(solver, &kept, Goal::All)),
        false => Err(Stop::Memory),
    };
    let again = solver.with_room(Some(&even(&kept)), search).unwrap();
    assert_eq!((again.moves.visited, &again.moves.losing), (0, &truths[1].moves.losing));
    assert!(!solver.has_rows(&even(&other)));
    assert_eq!(analyse(&mut solver, &other, Goal::All).moves.losing, truths[0].moves.losing);
}

#[test]
fn shapes_are_counted_as_by_brute_force() {
    let mut rng = fastrand::Rng::with_seed(16);
    let resources = solver().resources;
    let mut shapes = Shapes::new(&resources.budget);
    for _ in 0..40 {
        let layer = even(&random_played(&mut rng, 12));
        // A shape is the set of gaps that it lacks.
        let mut all = HashSet::from([layer.gaps().collect::<Vec<_>>()]);
        for added in layer.gaps() {
            let stays = |gap: &u32| *gap < added || layer.is_gap(gap - added);
            let larger: Vec<_> =
                all.iter().map(|gaps| gaps.iter().copied().filter(stays).collect()).collect();
            all.extend(larger);
        }
        shapes.list(&layer, &resources).unwrap();
        assert_eq!(shapes.len(), all.len(), "{layer:?}");
    }
}

/// The period that is found in 640 rows of two shapes, where the first is never lost.
fn period_of(is_lost: impl Fn(usize) -> bool, children: Period) -> Option<Period> {
    let resources = solver().resources;
    let mut rows = Rows::new(5, &resources.budget);
    rows.shapes = 2;
    rows.words.pad(20, 0).unwrap();
    for row in (0..640).filter(|&row| is_lost(row)) {
        rows.words[row / BLOCK_ROWS * 2 + 1] |= 1 << (row % BLOCK_ROWS);
    }
    rows.find_period(children, &resources.control).unwrap();
    rows.period
}

#[test]
fn a_period_needs_every_shape_to_repeat_in_step_with_the_children() {
    let period = |start, length| Period { start, length };
    assert_eq!(period_of(|row| row % 3 == 0, period(0, 1)), Some(period(0, 3)));
    assert_eq!(period_of(|row| row % 3 == 0, period(0, 4)), Some(period(0, 12)));
    assert_eq!(period_of(|row| row % 3 == 0 || row == 100, period(0, 1)), Some(period(101, 3)));
    assert_eq!(period_of(|row| row % 3 == 0 || row == 637, period(0, 1)), None);
    assert_eq!(period_of(|row| row % 3 == 0, period(638, 1)), None);
    assert_eq!(period(0, 65_537).shared_with(period(0, 65_539)), None);
}
