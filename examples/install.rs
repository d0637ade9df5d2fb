//! Applies a `kendex.toml` to the project that it stands in, or to the user's own configuration.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kendex_copilot::install::{
    DeclarationFormat, InstallItem, InstallPlan, InstallRequest, apply_install, plan_install, read_declarations,
    verify_install,
};
use kendex_copilot::render::{Declarations, InstallScope};
use kendex_copilot::{Diagnostic, ErrorCode, Options, printable};

const USAGE: &str = "usage: install [MANIFEST] [--dry-run | --verify | --remove] [--global] [--overwrite] [--partial]";
const FLAGS: [&str; 6] = ["--dry-run", "--verify", "--remove", "--global", "--overwrite", "--partial"];
/// Another install may change a shared file between a plan and its apply.
const ATTEMPTS: usize = 10;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match run(&mut io::stdout().lock()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("install: {}", printable(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn run(out: &mut impl Write) -> Outcome<bool> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).partition(|arg| arg.as_encoded_bytes().starts_with(b"-"));
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    if has("--help") {
        return Ok(writeln!(out, "{USAGE}").map(|()| true)?);
    }
    let is_contradictory = has("--verify") && (has("--dry-run") || has("--remove"));
    if paths.len() > 1 || is_contradictory || flags.iter().any(|given| !FLAGS.iter().any(|flag| given == flag)) {
        return Err(USAGE.into());
    }
    let manifest = std::path::absolute(paths.first().map_or(Path::new("."), Path::new))?;
    let manifest = if manifest.is_dir() { manifest.join("kendex.toml") } else { manifest };

    let mut request = request(&manifest, has("--global"))?;
    if !has("--remove") {
        request.declarations = read_declarations(&manifest, DeclarationFormat::Kendex)?;
    }
    request.overwrite = has("--overwrite");
    // A file that was edited by hand is no reason to keep the rest.
    request.partial = has("--partial") || has("--remove");
    let options = Options::from_process();

    if has("--verify") {
        let verification = verify_install(&request, &options)?;
        print_items(out, &verification.items, &verification.diagnostics)?;
        return Ok(verification.clean);
    }
    if has("--dry-run") {
        let plan = plan_install(&request, &options)?;
        print_plan(out, &plan)?;
        return Ok(!plan.blocked);
    }
    install(out, &request, &options)
}

fn request(manifest: &Path, is_global: bool) -> Outcome<InstallRequest> {
    let folder: PathBuf = manifest.with_file_name("").components().collect();
    let name = manifest.file_name().ok_or(USAGE)?;
    // A project's lock travels with its clones. The user's own is shared by manifests from anywhere.
    let owner = if is_global { folder.canonicalize()?.join(name) } else { name.into() };
    let mut request = InstallRequest::new(folder, owner.to_string_lossy(), Declarations::default());
    if is_global {
        request.scope = InstallScope::Global;
    }
    Ok(request)
}

fn install(out: &mut impl Write, request: &InstallRequest, options: &Options) -> Outcome<bool> {
    let mut attempt = 1;
    let (plan, applied) = loop {
        let plan = plan_install(request, options)?;
        match apply_install(&plan) {
            Err(error) if error.code == ErrorCode::Conflict && !plan.blocked && attempt < ATTEMPTS => attempt += 1,
            applied => break (plan, applied),
        }
    };
    print_items(out, &plan.items, &plan.diagnostics)?;
    let outcome = applied?;
    if outcome.recovered {
        writeln!(out, "rolled back an interrupted install")?;
    }
    writeln!(out, "{} files changed", outcome.changed.len())?;
    if let Some(trash) = outcome.trash {
        writeln!(out, "what was removed or overwritten is in {}", shown(&trash))?;
    }
    Ok(!(request.partial && plan.blocked))
}

fn print_plan(out: &mut impl Write, plan: &InstallPlan) -> io::Result<()> {
    print_items(out, &plan.items, &plan.diagnostics)?;
    for change in &plan.changes {
        writeln!(out, "{} {}", change.action, shown(&change.path))?;
        for line in change.diff.iter().flat_map(|diff| diff.lines()) {
            writeln!(out, "{}", printable(line))?;
        }
    }
    Ok(())
}

fn print_items(out: &mut impl Write, items: &[InstallItem], notes: &[Diagnostic]) -> io::Result<()> {
    for item in items {
        write!(out, "{} {}: {}", item.kind, printable(&item.name), item.state)?;
        match &item.reason {
            None => writeln!(out, ", live")?,
            Some(reason) => {
                let file = reason.path.as_ref().map(|path| format!(" ({})", shown(path)));
                writeln!(out, ", not live: {}{}", reason.message, file.unwrap_or_default())?;
            }
        }
        print_diagnostics(out, "  ", &item.diagnostics)?;
        for line in item.conflicts.iter().flat_map(|change| &change.diff).flat_map(|diff| diff.lines()) {
            writeln!(out, "  {}", printable(line))?;
        }
    }
    print_diagnostics(out, "", notes)
}

fn print_diagnostics(out: &mut impl Write, indent: &str, diagnostics: &[Diagnostic]) -> io::Result<()> {
    for found in diagnostics {
        writeln!(out, "{indent}{found}")?;
        if let Some(fix) = &found.fix {
            writeln!(out, "{indent}  {}", printable(fix))?;
        }
    }
    Ok(())
}

/// Names and paths come from files, and must not steer the terminal or a CI log.
fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
