//! The regular keys, built by another route than the product's: by turning a table around.

/// All 672, as `--key` takes them.
pub fn regular() -> Vec<String> {
    let alphabet: Vec<char> = ('A'..='Z').chain(['_', '_']).collect();
    let by_rows: Vec<Vec<char>> = alphabet.chunks(7).map(Vec::from).collect();
    let by_columns =
        (0..4).map(|row| alphabet[row..].iter().copied().step_by(4).collect()).collect();
    let mut keys = Vec::new();
    for mut table in [by_rows, by_columns] {
        for turn in 1..=14 {
            keys.extend(orders(&table));
            for row in &mut table {
                row.rotate_left(1);
                if turn == 7 {
                    row.reverse();
                }
            }
        }
    }
    keys
}

/// The rows joined in every order.
fn orders(rows: &[Vec<char>]) -> Vec<String> {
    if rows.is_empty() {
        return vec![String::new()];
    }
    let starting_with = |first: usize| {
        let others = [&rows[..first], &rows[first + 1..]].concat();
        orders(&others).into_iter().map(move |rest| String::from_iter(&rows[first]) + &rest)
    };
    (0..rows.len()).flat_map(starting_with).collect()
}
