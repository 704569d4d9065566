//! The search through its public interface: known values, odd shapes and limits.
//!
//! The published values are from George Sicherman's tables, as quoted in the GitHub repositories
//! rudi-cilibrasi/sylver-coinage and HooveSec/sylver-coinage.

use std::num::NonZeroUsize;
use std::thread;

use unriddle::game::Position;
use unriddle::game::search::{Analysis, Goal, Limits, Solver, Stop};

const MIB: usize = 1 << 20;

fn solver(memory: usize, threads: usize) -> Solver {
    Solver::new(Limits::new(memory).with_threads(NonZeroUsize::new(threads).unwrap()))
}

fn unbounded(played: &[u32]) -> Position {
    Position::unbounded(played).unwrap()
}

fn winning(position: &Position, goal: Goal) -> Vec<u32> {
    let analysis = solver(1024 * MIB, 2).analyse(position, goal);
    assert_eq!(analysis.stopped, None);
    analysis.winning
}

fn assert_lists_every_move(analysis: &Analysis, position: &Position) {
    let mut moves = [&analysis.winning[..], &analysis.losing, &analysis.undecided].concat();
    moves.sort_unstable();
    assert!(moves.into_iter().eq(position.available()));
}

#[test]
fn published_least_winning_moves() {
    let table = [
        ([4, 5], 11),
        ([4, 7], 13),
        ([5, 6], 19),
        ([5, 7], 8),
        ([5, 8], 7),
        ([6, 7], 16),
        ([7, 8], 5),
    ];
    for (played, least) in table {
        assert_eq!(winning(&unbounded(&played), Goal::Least), [least], "{played:?}");
    }
}

#[test]
fn published_winning_moves() {
    assert_eq!(winning(&unbounded(&[9, 10, 12]), Goal::All), [11, 13, 14, 17]);
}

#[test]
fn published_lost_positions() {
    for played in [&[11, 16, 58][..], &[13, 16, 140], &[16, 17, 90], &[16, 26, 62, 95, 98, 102]] {
        assert_eq!(winning(&unbounded(played), Goal::All), [0; 0], "{played:?}");
    }
}

#[test]
fn winning_moves_that_two_other_programs_agree_on() {
    let table: [(&[u32], &[u32]); 8] = [
        (&[7, 11], &[24, 34]),
        (&[9, 11], &[13, 30]),
        (&[11, 13], &[9, 19]),
        (&[13, 17], &[15, 27]),
        (&[16, 17], &[90]),
        (&[16, 19], &[53]),
        (&[16, 26, 33], &[19, 41, 55]),
        (&[16, 26, 41], &[33, 61]),
    ];
    for (played, moves) in table {
        assert_eq!(winning(&unbounded(played), Goal::All), moves, "{played:?}");
    }
}

#[test]
fn winning_openings_that_two_other_programs_agree_on() {
    let table: [(u16, &[u32]); 5] = [
        (20, &[5, 7, 12, 16, 18, 19]),
        (23, &[]),
        (30, &[7, 16, 24, 25, 26, 27, 29, 30]),
        (40, &[27, 36, 37, 40]),
        (50, &[34, 40, 44]),
    ];
    for (bound, moves) in table {
        assert_eq!(winning(&Position::opening(bound), Goal::All), moves, "bound {bound}");
    }
}

#[test]
fn the_thread_count_changes_no_answer() {
    for position in [unbounded(&[14, 17]), Position::opening(47)] {
        for goal in [Goal::All, Goal::Least] {
            let answer = |threads| {
                let analysis = solver(256 * MIB, threads).analyse(&position, goal);
                (analysis.winning, analysis.losing, analysis.undecided, analysis.stopped)
            };
            let alone = answer(1);
            for threads in [2, 7, usize::MAX] {
                assert_eq!(answer(threads), alone);
            }
        }
    }
}

#[test]
fn a_finished_game_has_no_moves() {
    let over = solver(0, 1).analyse(&unbounded(&[2, 3]), Goal::All);
    assert_eq!([over.winning, over.losing, over.undecided].concat(), Vec::<u32>::new());
    assert_eq!((over.visited, over.stopped), (0, None));
}

#[test]
fn long_thin_positions() {
    assert_eq!(winning(&unbounded(&[2, 10001]), Goal::All), [3]);
    assert_eq!(winning(&unbounded(&[3, 1000]), Goal::All), [2]);
    // By Hutchings's theorem, two coprime numbers other than 2 and 3 leave a winning move.
    for played in [[4, 301], [6, 101]] {
        let position = unbounded(&played);
        let least = winning(&position, Goal::Least)[0];
        assert_eq!(winning(&position.after(least), Goal::All), [0; 0]);
    }
}

#[test]
fn a_search_goes_on_in_less_memory_than_all_its_results_take() {
    let analysis = solver(12 * MIB, 1).analyse(&unbounded(&[16, 19]), Goal::All);
    assert_eq!((analysis.winning, analysis.stopped), (vec![53], None));
}

#[test]
fn infeasible_positions_run_out_of_memory() {
    let positions = [72, 100, 256, 1000].map(Position::opening);
    for position in positions.into_iter().chain([unbounded(&[33, 35]), unbounded(&[65, 67])]) {
        let analysis = solver(4 * MIB, 2).analyse(&position, Goal::All);
        assert_eq!(analysis.stopped, Some(Stop::Memory));
        assert!(!analysis.undecided.is_empty());
        assert_lists_every_move(&analysis, &position);
    }
}

#[test]
fn infeasible_positions_can_be_stopped() {
    for position in [100, 256, 65535].map(Position::opening) {
        let mut solver = solver(2048 * MIB, 2);
        let control = solver.control();
        let analysis = thread::scope(|scope| {
            let search = scope.spawn(|| solver.analyse(&position, Goal::All));
            while control.visited() < 100_000 && !search.is_finished() {
                thread::yield_now();
            }
            control.stop();
            search.join().unwrap()
        });
        assert_eq!(analysis.stopped, Some(Stop::Requested));
        assert_eq!(control.decided(), analysis.winning.len() + analysis.losing.len());
        assert_eq!(control.visited(), analysis.visited);
        assert_lists_every_move(&analysis, &position);
    }
}

#[test]
fn a_search_cut_short_rules_out_moves_that_it_never_got_to() {
    let analysis = solver(MIB, 1).analyse(&Position::opening(50), Goal::All);
    assert_eq!(analysis.stopped, Some(Stop::Memory));
    assert!(analysis.losing.last() > analysis.undecided.first());
    assert!([34, 40, 44].iter().all(|winning| analysis.undecided.contains(winning)));
}

#[test]
fn a_stop_holds_until_resumed() {
    let mut solver = solver(64 * MIB, 1);
    let position = unbounded(&[7, 11]);
    solver.control().stop();
    for _ in 0..2 {
        assert_eq!(solver.analyse(&position, Goal::All).stopped, Some(Stop::Requested));
    }
    solver.control().resume();
    assert_eq!(solver.analyse(&position, Goal::All).winning, [24, 34]);
}
