//! Seeded input for property tests.

use kendex_copilot::{Map, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Pieces that mean something to YAML, JSON, a shell or a glob.
#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "a", "b c", " ", "\n", "\r\n", "\r", "\t", "---", "...", ": ", ":", " #", "- ", "'", "\"", "\\", ",", "[", "]", "{", "}",
    "*", "&a ", "*a", "!t ", "|", ">", "%", "@", "`", "? ", "true", "null", "~", "1", "1e3", "0x1f", "é", "😀", "\u{feff}",
    "\u{85}", "\u{2028}", "\0", "\u{1b}", "/*", "//", "$", "(", ")",
];

pub(crate) fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(AWKWARD), 0..6).prop_map(|pieces| pieces.concat())
}

pub(crate) fn texts() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(text(), 0..3)
}

pub(crate) fn map_of<V: std::fmt::Debug>(values: impl Strategy<Value = V>) -> impl Strategy<Value = Map<V>> {
    prop::collection::vec((text().prop_map(|key| format!("x{key}")), values), 0..3).prop_map(Map::from_iter)
}

/// Keys that no document knows, with any values.
pub(crate) fn extra() -> impl Strategy<Value = Map> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (0..1000).prop_map(|whole| Value::from(f64::from(whole) + 0.5)),
        text().prop_map(Value::from),
    ];
    map_of(scalar.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::List),
            map_of(inner).prop_map(Value::Map)
        ]
    }))
}

/// A valid text with a few stretches replaced by awkward ones.
pub(crate) fn mutation_of(valid: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec((0..=valid.len(), 0..4_usize, text()), 1..4).prop_map(move |edits| {
        let mut chars: Vec<char> = valid.chars().collect();
        for (at, length, piece) in edits {
            chars.splice(at.min(chars.len())..(at + length).min(chars.len()), piece.chars());
        }
        chars.into_iter().collect()
    })
}
