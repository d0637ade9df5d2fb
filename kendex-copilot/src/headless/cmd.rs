//! Quoting for `cmd.exe`, through which Windows must start npm's `copilot.cmd`.

use super::launch::Launch;
use crate::{Error, Result};

/// The longest command line that `cmd.exe` takes, in UTF-16 units.
const LINE_UNITS: usize = 8191;

/// The text that follows `cmd.exe` on the command line that starts `launch`. Pass it on without further quoting.
///
/// Every special character stays between quotes, so it survives a batch file's second reading of `%*` too.
///
/// ```
/// use kendex_copilot::headless::{LaunchOptions, build_launch, quote_for_cmd};
///
/// let mut options = LaunchOptions::default();
/// options.agent = Some("a & b".into());
/// assert!(quote_for_cmd(&build_launch("Hello", &options)?)?.ends_with(r#" "--agent=a & b"""#));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn quote_for_cmd(launch: &Launch) -> Result<String> {
    let program = launch.program.to_str().filter(|program| !program.contains('"') && !program.ends_with('\\'));
    let program =
        program.ok_or_else(|| Error::invalid("the program is not a Windows file name").at(&launch.program))?;
    // A batch file that is found on PATH under a quoted name gets the wrong `%~dp0`.
    let plain = program.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter));
    let mut words = vec![if plain { program.into() } else { quoted(program)? }];
    for argument in &launch.args {
        words.push(quoted(argument)?);
    }
    // No AutoRun commands; extensions on, for the `%` escape; no `!name!` expansion; the outer quotes are stripped.
    let line = format!("/d /e:on /v:off /s /c \"{}\"", words.join(" "));
    if "cmd.exe ".len() + line.encode_utf16().count() > LINE_UNITS {
        let message = format!("the command line is longer than the {LINE_UNITS} characters that cmd.exe takes");
        return Err(Error::limit(message));
    }
    Ok(line)
}

fn quoted(word: &str) -> Result<String> {
    if word.contains(['\r', '\n', '\0', '\u{1a}']) {
        return Err(Error::invalid("cmd.exe cannot pass on an argument with a line break, NUL or Ctrl-Z"));
    }
    let (mut quoted, mut backslashes) = (String::from('"'), 0);
    for character in word.chars() {
        match character {
            '"' => quoted += &format!("{}\"\"", "\\".repeat(backslashes)),
            // An empty slice of `%cd%` follows the sign, so that it opens no variable's name.
            '%' => quoted += "%%cd:~,%",
            _ => quoted.push(character),
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    Ok(quoted + &"\\".repeat(backslashes) + "\"")
}
