//! The skills, hooks and servers of a source folder. No link may lead out of it, or an install could publish any file.

use std::path::{Path, PathBuf};

use super::manifest::is_copilot;
use super::table::{Read, Table};
use super::{Reader, servers, unreadable};
use crate::files::{Disk, FileKind, FileSystem};
use crate::install::disk::is_executable_file;
use crate::render::{HookDeclaration, HookRegistration, InstallFile, McpServerDeclaration, SkillDeclaration};
use crate::{Diagnostic, DiagnosticCode, Map, Value, limits};

pub(super) fn skill(reader: &mut Reader, source: &Path, name: &str) -> Read<SkillDeclaration> {
    let mut files = Vec::new();
    collect(reader, source, &source.join("skills").join(name), "", &mut Vec::new(), &mut files)?;
    Ok(SkillDeclaration::new(name, files))
}

/// Adds the files below `folder`. `above` holds the real folders that the walk is inside.
fn collect(
    reader: &mut Reader,
    source: &Path,
    folder: &Path,
    prefix: &str,
    above: &mut Vec<PathBuf>,
    files: &mut Vec<InstallFile>,
) -> Read<()> {
    let real = Disk.canonicalize(folder).map_err(|error| unreadable(folder, &error))?;
    let rejected = |why: &str| Err(Diagnostic::error(DiagnosticCode::RejectedPath, why).in_file(folder));
    match () {
        () if !real.starts_with(source) => return rejected("it leads outside the source folder"),
        () if above.contains(&real) => return rejected("it is a link to a folder that holds it"),
        () if above.len() >= limits::INSTALL_PATH_PARTS => return rejected("it lies too deep in the skill"),
        () => above.push(real.clone()),
    }
    let mut entries = Disk.list(&real).map_err(|error| unreadable(folder, &error))?;
    entries.sort_by(|one, other| one.0.cmp(&other.0));
    for (name, kind) in entries.into_iter().filter(|(name, _)| name != ".git") {
        reader.count_entry()?;
        let path = real.join(&name);
        let not_utf8 = || Diagnostic::error(DiagnosticCode::InvalidEncoding, format!("the name {name:?} is not UTF-8"));
        let relative = format!("{prefix}{}", name.to_str().ok_or_else(|| not_utf8().in_file(folder))?);
        if kind == FileKind::Directory || (kind == FileKind::Link && path.is_dir()) {
            collect(reader, source, &path, &format!("{relative}/"), above, files)?;
        } else {
            let file = InstallFile::new(relative, reader.bytes(&path, Some(source), limits::FILE_BYTES)?);
            files.push(InstallFile { executable: is_executable_file(&path), ..file });
        }
    }
    above.pop();
    Ok(())
}

/// A hook and the agents that it is limited to, or `None` if its header leaves Copilot out.
pub(super) fn hook(
    reader: &mut Reader,
    source: &Path,
    name: &str,
    env: Map<String>,
) -> Read<Option<(HookDeclaration, Option<Vec<String>>)>> {
    let path = source.join("hooks").join(format!("{name}.sh"));
    let script = reader.text(&path, Some(source), limits::DEFINITION_BYTES)?;
    let header = header(&script).ok_or_else(|| {
        let fix = "Put `# event: PreToolUse` between two `# ---` lines, under the shebang.";
        Diagnostic::error(DiagnosticCode::MissingFrontmatter, "the script has no header").in_file(&path).with_fix(fix)
    })?;
    let header = Table::new(&header, &path)?;
    if header.names("harnesses")?.is_some_and(|names| !names.is_empty() && !names.iter().any(|name| is_copilot(name))) {
        return Ok(None);
    }
    let registration = HookRegistration {
        matcher: header.text("matcher")?,
        timeout_sec: header.seconds("timeout")?,
        env,
        ..HookRegistration::new(header.required_text("event")?)
    };
    let mut hook = HookDeclaration::new(name, [registration]);
    (hook.script, hook.description) = (Some(script), header.text("description")?);
    Ok(Some((hook, header.names("agents")?)))
}

/// The `# key: value` lines between the first two `# ---` lines. It is not YAML: a value is the rest of its line.
fn header(script: &str) -> Option<Value> {
    let is_fence = |line: &&str| line.trim().strip_prefix('#').is_some_and(|rest| rest.trim_start() == "---");
    let lines: Vec<_> = script.lines().skip_while(|line| !is_fence(line)).skip(1).collect();
    let field = |line: &&str| {
        let (key, value) = line.trim().strip_prefix('#')?.split_once(':')?;
        let value = value.trim();
        let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        (!value.is_empty()).then(|| (key.trim().to_owned(), Value::from(unquoted.unwrap_or(value))))
    };
    Some(Value::Map(lines[..lines.iter().position(is_fence)?].iter().filter_map(field).collect()))
}

pub(super) fn server(reader: &mut Reader, source: &Path, name: &str) -> Read<McpServerDeclaration> {
    let path = source.join("mcp").join(format!("{name}.toml"));
    let document = reader.toml(&path, Some(source))?;
    servers::server(reader, name, &Table::new(&document, &path)?)
}
