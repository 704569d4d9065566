//! Turns what speaks against a column's sound reading into doubts, warnings or a repair.

use super::column::OpenColumn;
use crate::dates::infer::model::damage::{Rival, SWAP, Weighing, chance_gain};
use crate::dates::infer::model::readings::{CLEAR_LEAD, Model, Reading};
use crate::dates::infer::model::slips;
use crate::dates::infer::{
    Contradiction, Damage, DamageKind, Doubt, Group, Swaps, Verdict, Warning,
};

#[derive(Default)]
pub struct Objections {
    pub doubts: Vec<Doubt>,
    pub warnings: Vec<Warning>,
    /// By group, whether its days and months are swapped back. Empty if none is.
    unswapped: Vec<bool>,
}

impl Objections {
    pub fn is_unswapped(&self, group: usize) -> bool {
        self.unswapped.get(group) == Some(&true)
    }

    /// Holds the damaged readings against `sound`. The column `is_meant` if the user has named it,
    /// or it is the only one with dates.
    pub fn weigh_damage(
        &mut self,
        model: &Model<'_>,
        sound: &Reading,
        column: &OpenColumn<'_>,
        is_meant: bool,
    ) {
        let on_swaps = model.options.on_swaps();
        let is_asked = on_swaps == Swaps::Repair;
        let weighing = Weighing::new(model, sound, if is_asked { f64::NEG_INFINITY } else { 0.0 });
        let is_fixed = column.groups.iter().all(|group| group.contenders.len() == 1);
        let may_be_swapped = weighing.has_high_day() || is_asked && is_fixed;
        let swap = may_be_swapped.then(|| weighing.swap(column.given.is_in_spreadsheet)).flatten();
        let mut rivals = weighing.other_orders();
        rivals.extend(weighing.stretches());
        let price = if is_asked { 0.0 } else { SWAP };
        rivals.extend(swap.map(|swap| Rival { lead: swap.lead - price, ..swap }));
        let best = rivals.into_iter().max_by(|a, b| a.lead.total_cmp(&b.lead));
        // A repair that was asked for is left out only where the column is clearly sound. Among
        // dates that are no series, chance moves the costs a long way.
        let least = |Rival { damage, .. }: &Rival| match damage.kind {
            DamageKind::Swapped if is_asked && sound.of_dates.1 => {
                -CLEAR_LEAD - chance_gain(damage)
            }
            DamageKind::Swapped if is_asked => -CLEAR_LEAD - 4.0 * chance_gain(damage),
            _ => 0.0,
        };
        let Some(Rival { lead, damage, swapped }) = best.filter(|rival| rival.lead > least(rival))
        else {
            return self.warnings.extend(slips::find(model, sound));
        };
        let is_in_conflict = column.groups.iter().any(|group| group.contenders.is_empty());
        let needed = match (is_meant && weighing.has_high_day(), sound.of_dates.1) {
            (false, _) => CLEAR_LEAD,
            (true, true) => -CLEAR_LEAD,
            (true, false) => f64::NEG_INFINITY,
        };
        match (damage.kind, on_swaps) {
            (DamageKind::Swapped, Swaps::Repair) if lead >= needed => {
                self.unswapped = swapped;
                self.warnings.push(Warning::SwapsRepaired(damage));
            }
            (DamageKind::Swapped, Swaps::Repair) => self
                .doubts
                .push(Doubt::Damaged(Damage { kind: DamageKind::MaybeSwapped, ..damage })),
            // The note on the conflict already shows those cells.
            (DamageKind::Slips(_), _) if is_in_conflict => {}
            // Only the series speaks against the order that was given.
            (kind, Swaps::Keep) if weighing.fits_all() && !matches!(kind, DamageKind::Slips(_)) => {
                self.warnings.push(Warning::DamageKept(damage))
            }
            _ => self.doubts.push(Doubt::Damaged(damage)),
        }
    }

    /// Looks for rows whose month or weekday is that of another date than they would be given.
    pub fn check_neighbours(
        &mut self,
        model: &Model<'_>,
        sound: &Reading,
        column: &OpenColumn<'_>,
    ) {
        for (index, group) in column.groups.iter().enumerate() {
            let (order, is_unswapped) = (sound.orders[index], self.is_unswapped(index));
            let is_read = group.contenders.len() == 1 && model.options.format.is_none();
            let found =
                group.restating(order).filter(|_| is_read).find_map(|(other, agreement)| {
                    let against = &agreement.only[usize::from(!is_unswapped)];
                    let (fit, stated) = against.example.clone()?;
                    let mut entries = model.sample.entries.iter();
                    let entry =
                        entries.find(|one| one.group == index && one.dated.fit(order) == fit);
                    Some(Contradiction {
                        column: other.column,
                        field: other.field,
                        rows: against.rows,
                        date: (if is_unswapped { fit.swapped() } else { fit })
                            .date(sound.first_year())?,
                        stated,
                        cell: entry.map(|entry| entry.witness()),
                    })
                });
            // The doubt says more than a warning of the same damage would.
            self.warnings
                .retain(|warning| found.is_none() || matches!(warning, Warning::SwapsRepaired(_)));
            self.doubts.extend(found.map(Doubt::Contradicted));
        }
    }

    pub fn check_header(&mut self, column: &OpenColumn<'_>, groups: &[Group]) {
        let Some(stated) = column.header.stated_order else { return };
        // A cell that shows its own order may have been converted since the header was written.
        let is_against = |group: &&Group| {
            group.format.is_numeric()
                && group.verdict != Verdict::Conflict
                && !group.fitting.contains(&stated)
        };
        for group in groups.iter().filter(is_against) {
            let slips = DamageKind::Slips(stated);
            self.doubts
                .retain(|doubt| !matches!(doubt, Doubt::Damaged(same) if same.kind == slips));
            match group.ruled_out.iter().find(|(order, _)| *order == stated) {
                Some((_, cells)) => {
                    self.doubts.push(Doubt::HeaderOrder(stated, cells.first.clone()))
                }
                None => self.warnings.push(Warning::HeaderOrder(stated, group.example.clone())),
            }
        }
    }
}
