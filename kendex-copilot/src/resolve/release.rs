//! What follows from the CLI's release alone. The rules that differ between releases are in `rules`.

use super::Context;
use super::reader::Reader;
use crate::{CliVersion, Diagnostic, DiagnosticCode, Severity};

pub(super) fn report(context: &Context<'_>, reader: &mut Reader<'_>) {
    let version = context.options.cli_version;
    if !CliVersion::MEASURED.contains(&version) {
        reader.report(unmeasured(version));
    }
    // cases/flags/trust-folder-in-1-0-85
    if context.flags.trust_folder && !context.rules.trust_folder_flag {
        let message = format!("CLI {version} has no `--trust-folder`, so Copilot does not start");
        let fix = "Update the CLI, or set COPILOT_ALLOW_ALL=true in place of the flag.";
        reader.report_startup_error(Diagnostic::error(DiagnosticCode::Unsupported, message).with_fix(fix));
    }
}

fn unmeasured(version: CliVersion) -> Diagnostic {
    let [oldest, .., newest] = CliVersion::MEASURED;
    let nearest = CliVersion::MEASURED.into_iter().find(|measured| *measured > version).unwrap_or(newest);
    let message = format!(
        "CLI {version} was never measured, so it may load other things. This state follows the rules of {nearest}, \
         except where the CLI's changelog dates a rule"
    );
    let fix = match version > newest {
        true => "Update this library, or check what matters to you in the CLI itself.".to_owned(),
        false => format!("For a measured answer, use a release such as {oldest} or {newest}."),
    };
    Diagnostic::new(Severity::Info, DiagnosticCode::UnmeasuredRelease, message).with_fix(fix)
}
