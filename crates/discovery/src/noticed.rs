//! What can be said of a survey without a formula.

use itertools::Itertools;
use sprague_core::{Outcome, Value};

use crate::evidence::{by_size, value};
use crate::formula::{Expr, Goal};
use crate::search::Sequence;
use crate::survey::{Observation, Survey};

const LOSSES_SHOWN: usize = 12;
const VALUES_SHOWN: usize = 24;

/// How far each argument went, as in "with n from 0 to 99".
pub fn extent(survey: &Survey<'_, '_>) -> String {
    let range = |numbers: &mut dyn Iterator<Item = i64>| match numbers.minmax().into_option().unwrap_or_default() {
        (low, high) if low == high => low.to_string(),
        (low, high) => format!("{low}..{high}"),
    };
    let fields = &survey.family.signature.fields;
    let mut parts = fields.iter().enumerate().map(|(arg, field)| {
        let values = || survey.found.observations.iter().map(move |observation| observation.args[arg].numbers());
        let sizes = range(&mut values().flatten().copied());
        let lengths =
            field.is_row().then(|| format!(" and lengths {}", range(&mut values().map(|row| row.len() as i64))));
        format!("{} in {sizes}{}", field.name, lengths.unwrap_or_default())
    });
    let caveat = if fields.len() > 1 || fields[0].is_row() { " (not in every combination)" } else { "" };
    format!("with {}{caveat}", parts.join(", "))
}

pub fn noticed(survey: &Survey<'_, '_>) -> Vec<String> {
    let ordered = by_size(survey).into_iter().map(|place| &survey.found.observations[place]).collect_vec();
    let first_variant = survey.family.position(&ordered[0].args).1;
    let shown = || ordered.iter().filter(|observation| survey.family.position(&observation.args).1 == first_variant);
    let setting =
        survey.family.named(&first_variant).into_iter().map(|(name, value)| format!("{name}={value}")).join(", ");
    let setting = if setting.is_empty() { setting } else { format!(" with {setting}") };
    let is_single = matches!(ordered[0].args[..survey.family.signature.inputs], [Value::Int(_)]);

    let mut notes = Vec::new();
    let losses = shown().filter(|observation| observation.verdict.outcome == Outcome::Loss).take(LOSSES_SHOWN);
    let losses = losses.map(|loss| survey.family.position(&loss.args).0).join(if is_single { ", " } else { "; " });
    if !losses.is_empty() {
        notes.push(format!("The first losing positions{setting}: {losses}."));
    }
    let (smaller, larger) = ordered.split_at(ordered.len() / 2);
    for (outcome, name) in [(Outcome::Loss, "Losses"), (Outcome::Draw, "Draws")] {
        let share = |half: &[&Observation]| {
            let count = half.iter().filter(|observation| observation.verdict.outcome == outcome).count();
            100.0 * count as f64 / half.len().max(1) as f64
        };
        let (early, late) = (share(smaller), share(larger));
        if early + late > 0.0 {
            notes.push(format!(
                "{name} are {early:.2}% of the smaller half of the positions, and {late:.2}% of the larger."
            ));
        }
    }
    let values: Option<Vec<_>> = shown().map(|observation| value(observation.verdict, Goal::Grundy)).collect();
    if let Some(values) = values.as_ref().filter(|_| is_single) {
        let (first, largest) = (values.iter().take(VALUES_SHOWN).format(" "), values.iter().max().unwrap_or(&0));
        notes.push(format!("The Grundy values{setting} begin {first}, and reach {largest}."));
    }
    if is_single {
        let goal = if values.is_some() { Goal::Grundy } else { Goal::Wins };
        let point =
            |observation: &&Observation| Some((observation.args[0].numbers()[0], value(observation.verdict, goal)?));
        notes.push(failed_period(&shown().filter_map(point).collect_vec(), goal));
    }
    notes
}

/// The period that lasts longest before it breaks.
fn failed_period(points: &[(i64, i64)], goal: Goal) -> String {
    let key = Expr::Arg(0);
    let lengths =
        std::iter::successors(Some(points.len()), |length| Some(length * 3 / 4)).take_while(|&length| length >= 24);
    let mut seen = lengths.filter_map(|length| {
        let last_exception = points[length / 2].0;
        Sequence::new(&key, points[..length].iter().copied(), goal)?.periodic(i64::MAX, last_exception)
    });
    let Some((period, formula)) = seen.next() else { return "No period holds for long.".into() };
    match points.iter().find(|&&(n, value)| formula.call(&[Value::Int(n)]) != Some(value)) {
        Some((n, _)) => format!("The period {period} holds for a while, and fails at {n}."),
        None => format!("The period {period} holds so far, but sets in too late to be trusted: raise --time."),
    }
}
