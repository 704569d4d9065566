//! What `convert` says of a column that it has converted.

use super::Findings;
use crate::Error;
use crate::dates::column::source::Kind;
use crate::dates::column::verdict::{Group, Verdict};
use crate::dates::order::Order;
use crate::report::{Class, counted, shorten};

impl Findings<'_, '_> {
    /// The line that `convert` prints for a column that it converted.
    pub fn decision(&mut self, invalid_cells: Option<String>) -> Result<Error, Error> {
        let column = self.column;
        let mut clauses = Vec::new();
        let mut deciding = None;
        for group in &column.groups {
            let (clause, line) = self.grounds(group)?;
            let rows = format!("rows {}: ", group.source.describe());
            clauses.push(format!("{}{clause}", if column.groups.len() > 1 { &rows } else { "" }));
            deciding = deciding.or(line);
        }
        let dates = counted(column.dates(), "date");
        clauses.push(match column.range() {
            Some((first, last)) if first != last => format!("{dates} from {first} to {last}"),
            _ => dates,
        });
        clauses.extend(invalid_cells);
        let text = format!("{}: {}", self.table.layout.describe(column.index), clauses.join("; "));
        let code =
            if column.verdict() == Verdict::Proved { "dates::proved" } else { "dates::assumed" };
        Ok(Error::new(code, text).with_class(Class::Remark).at_line(deciding.unwrap_or(1)))
    }

    /// Why `group` is read as it is, and the line that decided it.
    fn grounds(&mut self, group: &Group) -> Result<(String, Option<u64>), Error> {
        let order = group.order.map(|order| order.to_string()).unwrap_or_default();
        // The order is proved once the last rival has fallen.
        let deciding = group.ruled_out().map(|(_, witnesses)| witnesses.first).max();
        let deciding = deciding
            .filter(|_| group.is_order_proved())
            .map(|place| self.table.cell_at(place))
            .transpose()?;
        let mut clause = match &deciding {
            _ if group.source.kind == Kind::Serial => "as --serials says".to_owned(),
            _ if !group.is_order_proved() => format!("{order} assumed"),
            Some((line, text))
                if group.ruled_out().count() + 1 == group.candidates.iter().count() =>
            {
                format!("{order}, proved by line {line} (`{}`)", shorten(text))
            }
            _ if group.candidates.iter().count() > 1 => {
                format!("{order}, and every other order that fits gives the same dates")
            }
            _ if group.order == Some(Order::Ydm)
                && self.column.rules.orders.contains(Order::Ydm) =>
            {
                format!("{order}, as --order says")
            }
            _ if group.source.evident.is_some()
                || matches!(group.source.kind, Kind::Named { .. }) =>
            {
                format!("{order}, as each row shows")
            }
            _ => format!("{order}, as --order says"),
        };
        if let Some(placement) = group.placement() {
            clause += &format!(", years {} assumed", placement.years);
        }
        if group.verdict == Verdict::Likely {
            clause += &format!(" (hints, not proof: {})", group.hints.join("; "));
        }
        Ok((clause, deciding.map(|(line, _)| line)))
    }
}
