//! Inference through the library alone.

use jiff::ToSpan;
use jiff::civil::date;
use pretty_assertions::assert_eq;
use unriddle::dates::infer::{
    Basis, Column, DamageKind, Doubt, Evidence, FaultKind, Incompatible, Inference, Options, Order,
    Policy, Reason, Relations, Survey, Swaps, Verdict,
};

fn evidence_with(options: Options, cells: &[&str]) -> Evidence {
    let mut evidence = Evidence::new(options);
    cells.iter().zip(0..).for_each(|(text, row)| evidence.push(text, row));
    evidence
}

fn evidence(cells: &[&str]) -> Evidence {
    evidence_with(Options::new(2026), cells)
}

fn survey<const N: usize>(names: [&str; N], rows: &[[&str; N]], title: &str) -> Vec<Inference> {
    let of = |index: usize| evidence(&rows.iter().map(|row| row[index]).collect::<Vec<_>>());
    let all: [Evidence; N] = std::array::from_fn(of);
    let columns: [_; N] = std::array::from_fn(|index| Column::new(&all[index]).named(names[index]));
    let mut survey = Survey::new(&columns, title);
    if let Some(mut relations) = survey.relations() {
        rows.iter().for_each(|row| relations.push_row(|column| row[column]));
        survey.weigh(&relations).unwrap();
    }
    survey.finish()
}

fn converted(inference: &Inference, policy: Policy, cells: &[&str]) -> Vec<String> {
    let mut parser = inference.resolve(policy).unwrap();
    cells.iter().map(|text| parser.parse(text).unwrap().unwrap().to_string()).collect()
}

#[test]
fn findings_never_depend_on_how_the_rows_are_shared_out() {
    let mut rng = fastrand::Rng::with_seed(21);
    let patterns =
        ["%d/%m/%Y", "%m/%d/%y", "%F %T", "%-d %b %y", "%d%m%y", "NA", "%d/%m", "%m.%d.%Y"];
    for _ in 0..300 {
        let used = rng.choose_multiple(patterns, 3);
        let first = date(1990, 1, 1).at(9, 30, 0, 0) + rng.i32(0..12_000).days();
        let span = rng.choice([5, 60, 9000]).unwrap();
        let cells: Vec<String> = (0..rng.usize(1..40))
            .map(|_| {
                let pattern = if rng.u8(..5) > 0 { used[0] } else { used[rng.usize(1..3)] };
                (first + rng.i32(0..span).days()).strftime(pattern).to_string()
            })
            .collect();
        let whole = evidence(&cells.iter().map(String::as_str).collect::<Vec<_>>());

        let mut parts = vec![evidence(&[]); 4];
        cells.iter().zip(0..).for_each(|(text, row)| parts[rng.usize(..4)].push(text, row));
        let mut merged = evidence(&[]);
        for part in parts {
            merged.merge(&Evidence::from_bytes(&part.to_bytes()).unwrap()).unwrap();
        }
        assert_eq!(
            format!("{:#?}", merged.finish()),
            format!("{:#?}", whole.finish()),
            "{cells:?}"
        );
    }
}

/// The first cell of a shape takes the general path, and most later ones a quicker one.
#[test]
fn a_cell_counts_and_reads_the_same_after_others_of_its_shape() {
    let mut rng = fastrand::Rng::with_seed(22);
    let mut parsers = 0;
    let times = ["", "", " 23:59:60", " 24:00:00", " 09:30:15", " 09:61:00", " 09:30:15.25+02:00"];
    for _ in 0..60 {
        let years = rng.choice([["1900", "2000", "2021"], ["00", "12", "99"]]).unwrap();
        let mut cell = || {
            let (day, month) = (rng.choice([0, 1, 2, 12, 29, 30, 31]), rng.choice([1, 2, 6, 12]));
            let (year, time) = (rng.choice(years).unwrap(), rng.choice(times).unwrap());
            format!("{:02}/{:02}/{year}{time}", day.unwrap(), month.unwrap())
        };
        let cells: Vec<String> = (0..200).map(|_| cell()).collect();
        let mut options = Options::new(2026);
        options.years = "1950..2049".parse().ok();
        options.orders = if rng.bool() { vec![Order::Dmy] } else { Vec::new() };
        options.swaps = Some(Swaps::Keep);

        let (mut whole, mut merged) =
            (Evidence::new(options.clone()), Evidence::new(options.clone()));
        for (text, row) in cells.iter().zip(0..) {
            let mut alone = Evidence::new(options.clone());
            [&mut whole, &mut alone].into_iter().for_each(|evidence| evidence.push(text, row));
            merged.merge(&alone).unwrap();
        }
        assert_eq!(format!("{:#?}", whole.finish()), format!("{:#?}", merged.finish()));

        if let Some(new) = whole.finish().resolve(Policy::Proof) {
            parsers += 1;
            let mut used = new.clone();
            cells.iter().for_each(|text| assert_eq!(used.parse(text), new.clone().parse(text)));
        }
    }
    assert!(parsers > 15, "only {parsers} columns were settled");
}

#[test]
fn a_counted_cell_weighs_as_much_as_its_copies() {
    let mut counted = evidence(&[]);
    counted.push_n("25/03/2021", 0, 3);
    counted.push_n("03/25/2021", 3, 0);
    counted.push_n("soon", 3, 2);
    let inference = counted.finish();
    assert_eq!(
        (inference.verdict, inference.dates, inference.invalid_count()),
        (Verdict::Proved, 3, 2)
    );
}

#[test]
fn a_witness_has_its_input_its_row_and_its_text() {
    let (mut all, mut other) = (evidence(&["03/04/2021"]), evidence(&[]));
    other.set_input(7);
    other.push("25/03/2021", 12);
    all.merge(&other).unwrap();
    let Basis::Row(witness) = &all.finish().groups[0].basis else { panic!("no row proves it") };
    assert_eq!((witness.input, witness.row, &*witness.text), (7, 12, "25/03/2021"));
}

#[test]
fn unlike_evidence_is_refused() {
    let mut options = Options::new(2026);
    options.orders = vec![Order::Mdy];
    assert_eq!(evidence(&[]).merge(&Evidence::new(options)), Err(Incompatible::Options));

    let bytes = evidence(&["25/03/2021", "3 May 21 14:30", "soon"]).to_bytes();
    for length in 0..bytes.len() {
        assert!(Evidence::from_bytes(&bytes[..length]).is_err());
    }
}

/// The file is never written anew: later versions must go on reading it.
#[test]
fn stored_evidence_of_version_1_is_read() {
    let bytes = include_bytes!("../../../fixtures/released/evidence-1.json");
    let mut stored = Evidence::from_bytes(bytes).unwrap();
    stored.merge(&evidence(&["01/02/2021"])).unwrap();
    let inference = stored.finish();
    assert_eq!((inference.dates, inference.missing, inference.invalid_count()), (4, 1, 1));
    assert_eq!(converted(&inference, Policy::Proof, &["01/02/2021"]), ["2021-02-01"]);
}

#[test]
fn version_1_gives_the_dates_that_its_release_gave() {
    let short = include_bytes!("../../../fixtures/released/evidence-1-short-years.json");
    let swapped = include_bytes!("../../../fixtures/released/evidence-1-swapped.json");
    for (bytes, first, last) in [
        (&short[..], date(1996, 2, 29), date(2004, 12, 25)),
        (&swapped[..], date(2018, 9, 2), date(2018, 9, 21)),
    ] {
        let stored = Evidence::from_bytes(bytes).unwrap();
        assert_eq!(stored.finish().range, Some((first, last)));
        let again = Evidence::from_bytes(&stored.to_bytes()).unwrap();
        assert_eq!(format!("{:?}", again.finish()), format!("{:?}", stored.finish()));
    }
}

#[test]
fn relations_of_version_1_still_prove() {
    let bytes = include_bytes!("../../../fixtures/released/relations-1.json");
    let (dates, months) =
        (evidence(&["03/02/2021", "11/07/2021"]), evidence(&["March", "November"]));
    let mut survey =
        Survey::new(&[Column::new(&dates).named("date"), Column::new(&months).named("month")], "");
    survey.weigh(&Relations::from_bytes(bytes).unwrap()).unwrap();
    assert_eq!(converted(&survey.finish()[0], Policy::Proof, &["03/02/2021"]), ["2021-03-02"]);
}

#[test]
fn a_bad_cell_has_a_located_fault() {
    let mut parser = evidence(&["25/03/2021"]).finish().resolve(Policy::Proof).unwrap();
    for (text, kind, blamed) in [
        ("25/03-2021", FaultKind::MixedSeparators, "-"),
        ("25 Mrach 2021", FaultKind::UnknownWord, "Mrach"),
        ("25 Arpil 2021", FaultKind::UnknownWord, "Arpil"),
        ("31/04/2021", FaultKind::NoSuchDay, "31"),
        ("25/03/2021 14:30 soon", FaultKind::TrailingText, "soon"),
        ("25/03/202", FaultKind::PartWidth, "202"),
    ] {
        let fault = parser.parse(text).unwrap_err();
        assert_eq!((fault.kind, &text[fault.span]), (kind, blamed));
    }
    assert!(parser.parse("03/25/2021").is_err());
    assert!(parser.parse("03.04.2021").is_err());
}

#[test]
fn a_swap_is_doubted_under_any_policy_and_repaired_on_request() {
    let cells = ["14/09/2018", "09/02/2018", "09/05/2018", "21/09/2018", "09/11/2018"];
    let doubted = evidence(&cells).finish();
    assert!(
        matches!(&doubted.doubts[..], [Doubt::Damaged(swap)] if (swap.kind, swap.dates) == (DamageKind::Swapped, 3))
    );
    assert!(doubted.resolve(Policy::Guess).is_none());

    let mut options = Options::new(2026);
    options.swaps = Some(Swaps::Repair);
    assert_eq!(
        converted(&evidence_with(options, &cells).finish(), Policy::Proof, &cells),
        ["2018-09-14", "2018-09-02", "2018-09-05", "2018-09-21", "2018-09-11"]
    );
}

#[test]
fn a_neighbour_proves_nothing_if_one_row_disagrees_or_chance_would_do() {
    let rows = [
        ["02/06/2014", "Mon"],
        ["07/08/2014", "Thu"],
        ["03/02/2015", "Tue"],
        ["09/01/2015", "Fri"],
    ];
    let verdict = |rows: &[[&str; 2]]| survey(["date", "x"], rows, "")[0].verdict;
    assert_eq!(verdict(&rows), Verdict::Proved);
    assert_eq!(verdict(&[&rows[..], &[["04/05/2015", "Sat"]]].concat()), Verdict::Undecided);
    assert_eq!(verdict(&rows[..1]), Verdict::Undecided);
}

#[test]
fn hints_from_the_table_never_prove() {
    let stays =
        [["02/01/2014", "01/02/2014"], ["11/03/2015", "02/05/2015"], ["09/06/2013", "04/08/2013"]];
    let paid = [["03/04/2021"], ["05/04/2021"]];
    for inference in [
        survey(["start", "end"], &stays, "").remove(0),
        survey(["paid"], &paid, "Payments for April 2021").remove(0),
        survey(["paid (dd/mm/yyyy)"], &paid, "").remove(0),
    ] {
        assert_eq!(
            (inference.verdict, inference.groups[0].order),
            (Verdict::Likely, Some(Order::Dmy))
        );
        assert!(inference.resolve(Policy::Proof).is_none());
    }
}

#[test]
fn a_survey_tells_dates_from_what_looks_like_them() {
    let rows = [["1.2.13", "25/03/2021", "Ann"], ["3.11.10", "04/11/2021", "Bo"]];
    let found = survey(["version", "released", "by"], &rows, "");
    let reasons: Vec<_> =
        found.iter().map(|one| one.skipped.as_ref().map(|why| why.reason)).collect();
    assert_eq!(reasons, [Some(Reason::Versions), None, Some(Reason::NoDates)]);
}
