//! YAML, read by a port of the parser that Copilot uses, so that both accept the same texts.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::yaml_cursor::Cursor;
use super::{Data, Member, Node, repair};
use crate::diagnostic::{Fault, Repair, quoted};
use crate::limits::{ALIAS_BYTES_PER_NODE, ALIAS_NODES, DOCUMENT_NODES, FILE_BYTES, MENDED_YAML_BYTES, YAML_SCAN_WORK};
use crate::{DiagnosticCode, Map, Value};

const EXPANDS: &str = "it expands past the size limit";

/// Reads `yaml`, which starts at byte `shift` of its file.
pub(crate) fn parse(yaml: &str, shift: usize) -> Result<Node, Fault> {
    if scan_work(yaml) > YAML_SCAN_WORK {
        let cause = "the frontmatter is too long for its number of brackets";
        return Err(Fault::new(DiagnosticCode::LimitExceeded, &(shift..shift), cause, "Move text into the body."));
    }
    let reader = Reader {
        cursor: Cursor::new(yaml),
        shift,
        last: Cell::new((shift, shift)),
        duplicate: Cell::new(None),
        nodes: Cell::new(most_nodes(yaml)),
        bytes: Cell::new((FILE_BYTES as usize).min(most_nodes(yaml) * ALIAS_BYTES_PER_NODE)),
    };
    reader.deserialize(serde_norway::Deserializer::from_str(yaml)).map_err(|error| {
        let fault = explain(&error, yaml, shift);
        Fault { range: reader.duplicate.get().map_or(fault.range, |(start, end)| start..end), ..fault }
    })
}

/// Whether the syntax is right. It explains no fault, so the search for one's cause can use it.
pub(super) fn is_well_formed(yaml: &str) -> bool {
    scan_work(yaml) <= YAML_SCAN_WORK && serde_norway::from_str::<de::IgnoredAny>(yaml).is_ok()
}

/// What parsing may cost, known beforehand.
pub(crate) fn steps(yaml: &str) -> usize {
    // A value that an alias repeats is not scanned again.
    let repeated = if may_have_aliases(yaml) { most_nodes(yaml) / 2 } else { 0 };
    let values = super::count(yaml, b"\n\r,:-?[{") + repeated;
    let scan_work = Some(scan_work(yaml)).filter(|work| *work <= YAML_SCAN_WORK).unwrap_or_default();
    values.min(DOCUMENT_NODES) + yaml.len() / 32 + scan_work / 256
}

fn most_nodes(yaml: &str) -> usize {
    DOCUMENT_NODES.min(yaml.len().saturating_mul(2).saturating_add(ALIAS_NODES))
}

/// Neither `R&D` nor `this & that` is an anchor.
pub(crate) fn may_have_aliases(yaml: &str) -> bool {
    let is_anchor = |(at, _): (usize, &str)| {
        !yaml[..at].ends_with(|before: char| before.is_ascii_alphanumeric()) && !yaml[at + 1..].starts_with([' ', '&'])
    };
    yaml.contains('*') && yaml.match_indices('&').any(is_anchor)
}

fn scan_work(yaml: &str) -> usize {
    super::count(yaml, b"[{").saturating_mul(yaml.len())
}

/// Block YAML that ends in a line break, and reads back the same once Copilot has cut that break.
pub(crate) fn write(keys: &Map) -> String {
    if keys.is_empty() {
        return String::new();
    }
    // Text keys and plain data always serialize.
    let yaml = serde_norway::to_string(keys).unwrap_or_default();
    let mut last = keys.iter().next_back().map(|(_, value)| value);
    loop {
        last = match last {
            Some(Value::Map(members)) => members.iter().next_back().map(|(_, value)| value),
            Some(Value::List(items)) => items.last(),
            Some(Value::String(text)) if text.ends_with('\n') => return yaml + "\n",
            _ => return if yaml.ends_with('\n') { yaml } else { yaml + "\n" },
        };
    }
}

fn explain(error: &serde_norway::Error, yaml: &str, shift: usize) -> Fault {
    let message = error.to_string();
    let problem =
        message.split(" at line ").next().unwrap_or_default().split(" at position ").next().unwrap_or_default();
    let at = error.location().map_or(0, |location| location.index()).min(yaml.len());
    let rest_of_line = yaml.get(at..).and_then(|rest| rest.lines().next()).map_or(0, str::len);
    let range = shift + at..shift + at + rest_of_line;
    if problem.contains(EXPANDS) || problem.contains("limit exceeded") {
        let cause = "the frontmatter is nested too deep or expands too far";
        return Fault::new(DiagnosticCode::LimitExceeded, &range, cause, "Use less nesting and fewer aliases.");
    }
    let line_start = yaml.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = yaml[line_start..].lines().next().unwrap_or_default();
    if problem.contains("expected ':'")
        && let Some(end_of_key) = before_unindented_list(yaml)
    {
        let gap = shift + end_of_key..shift + yaml.len() - yaml[end_of_key..].trim_start().len();
        let cause = "the frontmatter is not valid YAML (a `[` at the start of a line)";
        return Fault::new(DiagnosticCode::InvalidYaml, &(gap.end..gap.end + 1), cause, "Move it up behind its key.")
            .repaired_by(Repair::new(move |_| Some(vec![(gap.clone(), " ".into())])));
    }
    let (problem, fix) = match problem {
        _ if problem.contains("duplicate key") => (problem, "Keep one of the two, and merge the other into it."),
        _ if yaml.len() <= MENDED_YAML_BYTES && !repair::joined_keys::joints(line, yaml).is_empty() => {
            ("two keys on one line", "Start a line with each key. If it is all one text, put it in quotes.")
        }
        _ if line.split_once(": ").is_some_and(|(_, value)| repair::yaml::is_quoted_items(value.trim())) => {
            ("several values without `[ ]`", "Put them between `[` and `]`, or make one text of them.")
        }
        _ if problem.contains("mapping values are not") => {
            ("a `: ` inside an unquoted value", "Put the value in quotes.")
        }
        _ if yaml.get(at..).is_some_and(|rest| rest.starts_with('\t')) => {
            ("a tab in the indentation", "Indent with spaces.")
        }
        _ if problem.contains("unknown escape") => {
            (problem, "Remove the backslash, or use single quotes if it belongs to the value.")
        }
        _ if problem.contains("control characters") => (problem, "Remove that character, and save the file as UTF-8."),
        _ if yaml.get(at..).is_some_and(|rest| rest.starts_with(',')) => ("a comma after the value", "Remove it."),
        _ if line.split_once(": ").is_some_and(|(_, value)| has_inner_quotes(value.trim())) => {
            ("a quote inside a quoted value", "Put the value in the other kind of quotes.")
        }
        // These two would quote the value.
        _ if problem.contains("invalid value") || problem.contains("invalid type") => {
            ("a value that does not fit its type", "Put the value in quotes.")
        }
        _ => (problem, "Put the value in quotes, or correct the indentation."),
    };
    Fault::new(DiagnosticCode::InvalidYaml, &range, format!("the frontmatter is not valid YAML ({problem})"), fix)
        .repaired_by(repair::yaml::syntax(shift..shift + yaml.len()))
}

/// The end of the key whose list a formatter has put on the next line without an indent, if that is the only fault.
fn before_unindented_list(yaml: &str) -> Option<usize> {
    let (before, list) = yaml.split_once("\n[")?;
    let key = before.trim_end();
    (key.ends_with(':') && is_well_formed(&format!("{key} [{list}"))).then_some(key.len())
}

fn has_inner_quotes(value: &str) -> bool {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    ['"', '\''].into_iter().any(|quote| inside(quote).is_some_and(|text| text.contains(quote)))
        && !is_well_formed(value)
}

/// Builds nodes.
struct Reader<'a> {
    cursor: Cursor<'a>,
    shift: usize,
    /// The latest known place, which stands in for values that have none.
    last: Cell<(usize, usize)>,
    /// The parser would blame the start of the map.
    duplicate: Cell<Option<(usize, usize)>>,
    nodes: Cell<usize>,
    bytes: Cell<usize>,
}

impl Reader<'_> {
    fn here(&self) -> Range<usize> {
        let (start, end) = self.last.get();
        start..end
    }

    /// A range of the YAML as one of the whole file.
    fn place(&self, range: impl Into<Option<Range<usize>>>) -> Range<usize> {
        if let Some(range) = range.into() {
            self.last.set((self.shift + range.start, self.shift + range.end));
        }
        self.here()
    }

    fn node<E: de::Error>(&self, range: Range<usize>, data: Data) -> Result<Node, E> {
        let size = if let Data::String(text) = &data { text.len() } else { 0 };
        for (budget, cost) in [(&self.nodes, 1), (&self.bytes, size)] {
            budget.set(budget.get().checked_sub(cost).ok_or_else(|| E::custom(EXPANDS))?);
        }
        Ok(Node { range, data })
    }
}

impl<'de> DeserializeSeed<'de> for &Reader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($($name:ident: $source:ty)?) => $data:expr,)*) => {$(
        fn $method<E: de::Error>(self $(, $name: $source)?) -> Result<Node, E> {
            let data = $data;
            let range = if data == Data::Null { self.cursor.null() } else { Some(self.cursor.scalar()) };
            self.node(self.place(range), data)
        }
    )*};
}

impl<'de> Visitor<'de> for &Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML value")
    }

    visit_scalars! {
        visit_unit() => Data::Null,
        visit_none() => Data::Null,
        visit_bool(flag: bool) => Data::Bool(flag),
        visit_i64(number: i64) => Data::Integer(number.into()),
        visit_u64(number: u64) => Data::Integer(number.into()),
        // Copilot goes on to JSON, which has no infinity.
        visit_f64(number: f64) => if number.is_finite() { Data::Float(number) } else { Data::Null },
        visit_str(text: &str) => Data::String(text.to_owned()),
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Node, E> {
        let range = self.cursor.lent(text).unwrap_or_else(|| self.cursor.scalar());
        self.node(self.place(range), Data::String(text.to_owned()))
    }

    /// A list in block style reaches from its first item to its last.
    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Node, A::Error> {
        let bracket = self.cursor.open('[');
        let items: Vec<Node> =
            std::iter::from_fn(|| sequence.next_element_seed(self).transpose()).collect::<Result<_, _>>()?;
        let range = match (bracket, items.first().zip(items.last())) {
            (Some(start), _) => self.place(start..self.cursor.close()),
            (None, Some((first, last))) => first.range.start..last.range.end.max(first.range.end),
            (None, None) => self.here(),
        };
        self.node(range, Data::List(items))
    }

    /// A map in block style stands at its first key.
    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Node, A::Error> {
        let brace = self.cursor.open('{');
        let (mut members, mut seen) = (Vec::new(), HashSet::new());
        while let Some((key, key_range)) = mapping.next_key_seed(Key { reader: self, seen: &mut seen })? {
            members.push(Member { key, key_range, value: mapping.next_value_seed(self)? });
        }
        let range = match brace {
            Some(start) => self.place(start..self.cursor.close()),
            None => members.first().map_or_else(|| self.here(), |member| member.key_range.clone()),
        };
        self.node(range, Data::Map(members))
    }

    /// A `!tag` vanishes.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Node, A::Error> {
        tagged.variant::<de::IgnoredAny>()?.1.newtype_variant_seed(self)
    }
}

/// Reads a key as text, and refuses one that its map already has.
struct Key<'a, 'b> {
    reader: &'a Reader<'b>,
    seen: &'a mut HashSet<(bool, String)>,
}

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = (String, Range<usize>);

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let node = self.reader.deserialize(deserializer)?;
        let is_text = node.as_str().is_some();
        let key = match node.data {
            Data::String(text) => text,
            // Nested keys would double their escapes at every level.
            Data::List(_) | Data::Map(_) => format!("?{}", self.seen.len()),
            _ => node.to_value().to_string(),
        };
        if self.seen.insert((is_text, key.clone())) {
            return Ok((key, node.range));
        }
        self.reader.duplicate.set(Some((node.range.start, node.range.end)));
        Err(de::Error::custom(format_args!("duplicate key {}", quoted(&key))))
    }
}
