//! Values that are the xor of a function of each part of a position. The function's values are
//! worked out from the samples, and its formula is a smaller search of its own.

use foldhash::HashMap;
use itertools::Itertools;
use sprague_core::{Field, Kind, Value};

use super::atoms::orders;
use super::{Effort, Sample, Task};
use crate::formula::{Binary, Expr, Fold, Function, Row, Signature, View};

/// What the function of a part may depend on, besides the part and the other numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sight {
    Item,
    Place,
    PlaceAndLength,
}

/// The part, then whatever else the function sees.
type Key = Vec<i64>;

pub fn separable(task: &Task<'_>) -> Option<Expr> {
    let signature = task.signature;
    match signature.rows()[..] {
        [] if signature.inputs > 1 => of_numbers(task),
        [row] => {
            let base = Row::Arg(row);
            let mut readings = vec![(base.clone(), Sight::Item), (base.view(View::Distinct), Sight::Item)];
            for (order, _) in orders(signature, &base) {
                for row in [order.clone(), order.view(View::Gaps(Some(0))), order.view(View::Gaps(None))] {
                    readings.extend([(row.clone(), Sight::Item), (row.view(View::REVERSED), Sight::Place)]);
                    readings.extend([(row.clone(), Sight::Place), (row, Sight::PlaceAndLength)]);
                }
            }
            readings.sort_by_key(|(_, sight)| *sight);
            let solved = readings.into_iter().filter_map(|(row, sight)| {
                let values = part_values(task.samples, &|sample| keys(task, &row, sight, sample))?;
                Some((row, sight, values))
            });
            // A reading that sees more only repeats what a plainer one has found.
            solved.take(2).find_map(|(row, sight, values)| {
                Some(Expr::fold(Fold::Xor, &row, of_item(task, &row, sight, &values)?))
            })
        }
        _ => None,
    }
}

fn keys(task: &Task<'_>, row: &Row, sight: Sight, sample: &Sample<'_>) -> Vec<Key> {
    let items = row.items(sample.args).unwrap_or_default();
    let others = task.signature.fields.iter().zip(sample.args).filter(|(field, _)| !field.is_row());
    let others = others.map(|(_, number)| number.numbers()[0]).collect_vec();
    let key = |(place, &item): (usize, &i64)| {
        [&[item, place as i64, items.len() as i64][..=sight as usize], &others].concat()
    };
    items.iter().enumerate().map(key).collect()
}

fn of_item(task: &Task<'_>, row: &Row, sight: Sight, values: &HashMap<Key, i64>) -> Option<Expr> {
    let own = [("n", Expr::Item), ("place", Expr::Index), ("length", Expr::Len(row.clone()))];
    let own = own.into_iter().take(sight as usize + 1).map(|(name, arg)| (name.to_string(), arg));
    let others = task.signature.fields.iter().enumerate().filter(|(_, field)| !field.is_row());
    let args = own.chain(others.map(|(arg, field)| (field.name.clone(), Expr::Arg(arg)))).collect_vec();
    function_of(task, args, values.iter().map(|(key, &value)| (key.clone(), value)))
}

/// The formula for a row of one item, as a function of that item.
pub fn of_one_pile(task: &Task<'_>) -> Option<Expr> {
    let [arg] = task.signature.rows()[..] else { return None };
    let row = Row::Arg(arg);
    let singles = task.samples.iter().filter(|sample| sample.args[arg].numbers().len() == 1);
    let values =
        singles.filter_map(|sample| Some((keys(task, &row, Sight::Item, sample).pop()?, sample.value))).collect();
    of_item(&Task { effort: Effort::LEVELS[0], limit: 32, ..*task }, &row, Sight::Item, &values)
}

fn of_numbers(task: &Task<'_>) -> Option<Expr> {
    let Signature { fields, inputs } = task.signature;
    let values = part_values(task.samples, &|sample| {
        let numbers = sample.args.iter().map(|number| number.numbers()[0]).collect_vec();
        (0..*inputs).map(|arg| [&[numbers[arg], arg as i64], &numbers[*inputs..]].concat()).collect()
    })?;
    (0..*inputs).try_fold(Expr::Const(0), |total, arg| {
        let parameters = (*inputs..fields.len()).map(|other| (fields[other].name.clone(), Expr::Arg(other)));
        let args = std::iter::once(("n".into(), Expr::Arg(arg))).chain(parameters).collect();
        let own = values.iter().filter(|(key, _)| key[1] == arg as i64);
        let part = function_of(task, args, own.map(|(key, &value)| ([&key[..1], &key[2..]].concat(), value)))?;
        Some(total.with(Binary::Xor, part))
    })
}

/// Searches for the function with these values, and applies it to the named arguments.
fn function_of(task: &Task<'_>, args: Vec<(String, Expr)>, values: impl Iterator<Item = (Key, i64)>) -> Option<Expr> {
    let (names, args): (Vec<String>, Vec<Expr>) = args.into_iter().unzip();
    let rows = values.sorted().map(|(key, value)| (key.into_iter().map(Value::Int).collect_vec(), value)).collect_vec();
    let samples = rows.iter().map(|(args, value)| Sample { args, value: *value }).collect_vec();
    let signature = Signature { fields: names.iter().map(|name| Field::new(name, Kind::Int)).collect(), inputs: 1 };
    let body = super::search(&Task { signature: &signature, samples: &samples, known: &samples, ..*task })?;
    Some(Expr::applied(Function { names, body }, args))
}

/// A value for each key such that those of a sample xor to its own, as far as the samples decide them.
/// `None` if there is no such thing, or if too few samples were left over to test it.
fn part_values(samples: &[Sample<'_>], keys: &dyn Fn(&Sample<'_>) -> Vec<Key>) -> Option<HashMap<Key, i64>> {
    const MOST_PASSES: usize = 12;
    let least = samples.iter().take(200).flat_map(keys).map(|key| key[0]).min()?;
    let (mut values, mut tests) = (HashMap::<Key, i64>::default(), 0);
    let mut pending = samples.iter().collect_vec();
    for pass in 0..MOST_PASSES {
        let mut deferred = Vec::new();
        for sample in pending {
            let (mut rest, mut unknown) = (sample.value, Vec::new());
            for key in keys(sample) {
                match (values.get(&key), unknown.iter().position(|other| *other == key)) {
                    (Some(value), _) => rest ^= value,
                    (None, Some(twin)) => drop(unknown.remove(twin)),
                    (None, None) => unknown.push(key),
                }
            }
            // Where only xors of values are ever seen, the least parts may as well be worth 0.
            while unknown.len() > 1
                && pass > 0
                && let Some(free) = unknown.iter().position(|key| key[0] == least)
            {
                values.insert(unknown.remove(free), 0);
            }
            match (unknown.pop(), unknown.is_empty()) {
                (None, _) if rest != 0 => return None,
                (None, _) => tests += 1,
                (Some(only), true) => drop(values.insert(only, rest)),
                (Some(_), false) => deferred.push(sample),
            }
        }
        pending = deferred;
    }
    (4 * tests >= samples.len()).then_some(values)
}
