//! A recorded case, written out as a tree. docs/contributing/conformance.md describes the format.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use kendex_copilot::files::{Disk, FileSystem};
use kendex_copilot::{Mode, Options, Platform, State, Value, resolve};
use tempfile::TempDir;

pub(super) struct Case {
    pub(super) name: String,
    /// With `$ROOT` filled in.
    pub(super) data: Value,
    pub(super) root: PathBuf,
    pub(super) cwd: PathBuf,
    pub(super) options: Options,
    scratch: Rc<TempDir>,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases")
}

pub(super) fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value.get(key).and_then(Value::as_list).unwrap_or_default()
}

pub(super) fn text<'a>(value: &'a Value, key: &str) -> Option<&'a str> {
    value.get(key)?.as_str()
}

fn names() -> Vec<String> {
    let entries = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let name = |path: PathBuf| with_slashes(&path.strip_prefix(folder()).unwrap().with_extension(""));
    let mut names: Vec<_> = entries(folder()).flat_map(entries).map(name).collect();
    names.sort();
    names
}

fn recorded(name: &str) -> String {
    fs::read_to_string(folder().join(format!("{name}.json"))).unwrap()
}

pub(super) fn with_slashes(path: &Path) -> String {
    path.to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/")
}

fn is_for_windows(case: &Value) -> bool {
    text(case, "platform") == Some("windows")
}

impl Case {
    /// Every answer of the CLI on Linux: each case, once for each mode that it has an answer for.
    #[cfg(unix)]
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let cases = names().into_iter().map(|name| Self::named(&name));
        cases.filter(|case| !is_for_windows(&case.data)).flat_map(|case| {
            let other = case.in_other_mode();
            std::iter::once(case).chain(other)
        })
    }

    /// Every answer of the CLI on Windows.
    pub(super) fn all_on_windows() -> impl Iterator<Item = Self> {
        let has_answer = |name: &String| {
            let case: Value = serde_json::from_str(&recorded(name)).unwrap();
            is_for_windows(&case) || case.get("windows").is_some()
        };
        names().into_iter().filter(has_answer).map(|name| Self::named(&name)).map(|case| {
            let settings = [("platform", "windows"), ("mode", "prompt")];
            case.data.get("windows").map(|answer| case.variant("windows", answer, &settings)).unwrap_or(case)
        })
    }

    pub(super) fn named(name: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = Disk.canonicalize(scratch.path()).unwrap();
        let data: Value = serde_json::from_str(&recorded(name).replace("$ROOT", &with_slashes(&root))).unwrap();
        let cwd = root.join(text(&data, "cwd").unwrap_or("repo"));
        write_tree(&data, &root);
        fs::create_dir_all(&cwd).unwrap();
        Self { name: name.to_owned(), options: options(&data, &root), data, root, cwd, scratch: Rc::new(scratch) }
    }

    #[cfg(unix)]
    fn in_other_mode(&self) -> Option<Self> {
        let answer = self.data.get("otherMode").filter(|other| other.get("waitsAt").is_none())?;
        let mode = if self.options.mode == Mode::Prompt { "interactive" } else { "prompt" };
        Some(self.variant(mode, answer, &[("mode", mode)]))
    }

    /// The same tree under other settings. The stored answer holds only the parts that differ from the case's own.
    fn variant(&self, label: &str, answer: &Value, settings: &[(&str, &str)]) -> Self {
        let mut data = serde_json::to_value(&self.data).unwrap();
        for (key, value) in settings {
            data[key] = (*value).into();
        }
        data["unobserved"] = serde_json::to_value(list(answer, "unobserved")).unwrap();
        if let Some(questions) = answer.get("ask") {
            data["ask"] = serde_json::to_value(questions).unwrap();
        }
        let expect = data["expect"].as_object_mut().unwrap();
        for (part, rows) in answer.get("expect").and_then(Value::as_map).iter().flat_map(|parts| parts.iter()) {
            expect.insert(part.to_owned(), serde_json::to_value(rows).unwrap());
        }
        expect.retain(|_, rows| !rows.is_null());
        let data: Value = serde_json::from_value(data).unwrap();
        Self {
            name: format!("{} ({label})", self.name),
            options: options(&data, &self.root),
            data,
            root: self.root.clone(),
            cwd: self.cwd.clone(),
            scratch: Rc::clone(&self.scratch),
        }
    }

    pub(super) fn state(&self) -> State {
        resolve(&self.cwd, &self.options).unwrap()
    }
}

fn write_tree(case: &Value, root: &Path) {
    let is_on = |key| case.get(key) != Some(&Value::Bool(false));
    let files = case.get("files").and_then(Value::as_map).unwrap();
    let chmod = |name: &str, octal: &str| set_mode(&root.join(name), u32::from_str_radix(octal, 8).unwrap());
    let write = |name: &str, bytes: &[u8]| {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), bytes).unwrap();
        chmod(name, "644"); // whatever the umask: Copilot rejects a policy file that its group may write
    };
    fs::create_dir_all(root.join("home/.copilot")).unwrap();
    fs::create_dir_all(root.join(if is_on("git") { "repo/.git/objects" } else { "repo" })).unwrap();
    if is_on("git") {
        write("repo/.git/HEAD", b"ref: refs/heads/main\n");
    }
    for (name, content) in files.iter() {
        let path = root.join(name);
        match content.as_map().and_then(|map| map.iter().next()) {
            Some(("json", value)) => write(name, format!("{value:#}\n").as_bytes()),
            Some(("base64", Value::String(text))) => {
                write(name, &base64::prelude::BASE64_STANDARD.decode(text).unwrap())
            }
            Some(("script", Value::String(text))) => {
                write(name, text.as_bytes());
                chmod(name, "755");
            }
            #[cfg(unix)]
            Some(("symlink", Value::String(target))) => {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::os::unix::fs::symlink(target, path).unwrap();
            }
            _ => {
                content.as_str().map_or_else(|| fs::create_dir_all(path).unwrap(), |text| write(name, text.as_bytes()))
            }
        }
    }
    for (name, octal) in case.get("chmod").and_then(Value::as_map).iter().flat_map(|modes| modes.iter()) {
        chmod(name, octal.as_str().unwrap());
    }
    if is_on("trusted") && files.get("home/.copilot/config.json").is_none() {
        write(
            "home/.copilot/config.json",
            serde_json::json!({"trustedFolders": [root.join("repo")]}).to_string().as_bytes(),
        );
    }
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
}

/// A case that depends on modes or on links has no answer for Windows.
#[cfg(windows)]
fn set_mode(_: &Path, _: u32) {}

fn options(case: &Value, root: &Path) -> Options {
    let mut options = Options::default();
    options.home = Some(root.join("home"));
    options.policy_dir = Some(root.join("policy"));
    options.mode = if text(case, "mode") == Some("interactive") { Mode::Interactive } else { Mode::Prompt };
    options.platform = if is_for_windows(case) { Platform::Windows } else { Platform::Linux };
    options.cli_version = text(case, "cli").unwrap().parse().unwrap();
    options.env = case.get("env").map(|env| serde_json::from_str(&env.to_string()).unwrap()).unwrap_or_default();
    options.sdk = case.get("sdk").map(|sdk| serde_json::from_str(&sdk.to_string()).unwrap());
    options.cli_args = list(case, "flags").iter().filter_map(Value::as_str).map(str::to_owned).collect();
    // The probe starts a session on a terminal with this flag, and some others clash with it.
    if options.mode == Mode::Interactive && !options.cli_args.is_empty() {
        options.cli_args.insert(0, "--interactive=go".to_owned());
    }
    options
}
