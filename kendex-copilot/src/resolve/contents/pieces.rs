//! Each kind of content, with and without its secrets.

use std::path::Path;

use serde::Serialize;

use crate::limits::GUESSABLE_FILE_BYTES;
use crate::secret::digest::Piece;
use crate::secret::names::is_file_of_secrets;
use crate::secret::{MASK, credential, in_command, in_prose};
use crate::{Map, Value, mask_secrets, mask_value};

/// To guess a secret in a longer file one must know all the rest of it, which no state tells. So that is not searched.
pub(in crate::resolve) fn of_file(path: &Path, bytes: &[u8]) -> Piece {
    if is_file_of_secrets(&path.file_name().unwrap_or_default().to_string_lossy(), bytes) {
        return Piece::new(bytes, &[]);
    }
    let Some(Ok(text)) = (bytes.len() <= GUESSABLE_FILE_BYTES).then(|| std::str::from_utf8(bytes)) else {
        return Piece::new(bytes, bytes);
    };
    let may_have_maps = ["env:", "env\"", "headers:", "headers\""].iter().any(|key| text.contains(key));
    let shown = match may_have_maps.then(|| mask_secrets(path, text)).flatten() {
        Some(masked) => masked.into(),
        None if path.extension().is_some_and(|ending| ending == "md") => in_prose(text),
        None => in_command(text),
    };
    Piece::new(bytes, shown.as_bytes())
}

/// One member of an entry or of the settings. The place of the checkout is no part of it.
pub(super) fn of_member(key: &str, value: &Value, root: &Path) -> Piece {
    let root = Value::from(root.join("").to_string_lossy().into_owned()).to_string();
    let text = |value: &Value| value.to_string().replace(root.trim_matches('"'), "");
    let value = &sorted(value);
    let exact = Value::from(Map::from_iter([(key, value.clone())]));
    let mut shown = text(&mask_value(&exact).unwrap_or_default());
    if let Some(variables) = value.as_map().filter(|_| key == "env") {
        let is_plain = |name, value: &Value| value.as_str().is_some_and(|text| is_no_secret(name, text));
        let plain = variables
            .iter()
            .map(|(name, value)| (name, if is_plain(name, value) { value.clone() } else { MASK.into() }));
        shown = text(&Map::from_iter([(key, Value::Map(plain.collect()))]).into());
    }
    Piece::new(text(&exact).as_bytes(), shown.as_bytes())
}

/// Options and paths can make a program run other code, so a change in them should show on any machine.
fn is_no_secret(name: &str, value: &str) -> bool {
    const OF_SETTINGS: [&str; 8] = ["LEVEL", "MODE", "ENV", "SCOPE", "DEBUG", "FORMAT", "TIMEOUT", "DIR"];
    let is_a_setting =
        ["true", "false"].contains(&value) || OF_SETTINGS.contains(&name.rsplit('_').next().unwrap_or(name));
    let could_be_password = value.len() > 3 && !value.contains([' ', '/']) && !value.starts_with('-') && !is_a_setting;
    !could_be_password && !credential::is_in_variable(name, value)
}

/// The order of variables and headers means nothing.
fn sorted(value: &Value) -> Value {
    let Value::Map(map) = value else { return value.clone() };
    let mut members: Vec<_> = map.iter().map(|(key, value)| (key, value.clone())).collect();
    members.sort_by_key(|(key, _)| *key);
    Value::Map(members.into_iter().collect())
}

pub(super) fn as_value(entry: &impl Serialize) -> Option<Value> {
    serde_json::from_str(&serde_json::to_string(entry).ok()?).ok()
}
