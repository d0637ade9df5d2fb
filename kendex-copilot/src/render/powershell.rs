//! The PowerShell commands that hooks are registered with, for Windows. tests/windows/test_written.py runs them.
//!
//! They hold no double quote and pass none to a program, since Windows PowerShell 5.1 would drop it on the way.

use super::{InstallScope, RenderOptions};
use crate::locations::{CONFIG_FOLDER, USER_HOOKS};
use crate::model::adapter::{POWERSHELL_MARK, SPEC_VARIABLE};
use crate::{HookEvent, limits};

/// Sets `$b` to the bash of Git for Windows, which is rarely on the PATH itself, or else to one that is.
const FIND_BASH: &str = "$b = (@((Get-Command git -ea Ignore).Source -replace '(cmd|mingw64.bin).git.exe$', \
    'bin\\bash.exe') -like '*bash.exe') + 'bash' | Where-Object { Get-Command $_ -ea Ignore } | Select-Object -First 1";

/// Text that PowerShell takes as it is.
pub(crate) fn literal(text: &str) -> String {
    // PowerShell takes the typographic single quotes for quotes too.
    let doubled =
        |letter| std::iter::repeat_n(letter, if matches!(letter, '\'' | '\u{2018}'..='\u{201b}') { 2 } else { 1 });
    format!("'{}'", text.chars().flat_map(doubled).collect::<String>())
}

/// The command that runs the script installed as `file`. Without bash a guard denies the call, and says why.
pub(super) fn script_command(file: &str, is_for_bash: bool, event: HookEvent, options: &RenderOptions) -> String {
    let find = find_installed(file, options);
    let complain = complain(&format!("{file} needs bash, which comes with Git for Windows"), event);
    // Windows knows no `#!` line, but bash does.
    let run = if is_for_bash { "& $b $s" } else { "& $b -c 'IFS=; set -f; exec $0' $s" };
    let run = if event.fails_closed() { deny_with_stderr(run, event) } else { format!("{run}; exit $LASTEXITCODE") };
    format!("{find}; {FIND_BASH}; if (!$b) {{ {complain} }}; {run}")
}

/// The command that runs the adapter installed as `file`. Its argument is JSON, and so goes in a variable.
pub(super) fn adapter_command(file: &str, argument: &str, event: HookEvent, options: &RenderOptions) -> String {
    let find = find_installed(file, options);
    let complain = complain(&format!("{file} needs Node.js, and node is not on PATH"), event);
    let argument = literal(argument).replace('"', "' + [char]34 + '");
    format!(
        "{find}; if (!(Get-Command node -ea Ignore)) {{ {complain} }}; \
         $env:{SPEC_VARIABLE} = {argument}; & node $s; exit $LASTEXITCODE"
    )
}

/// Sets `$s` to the path of `file`, a name that needs no quoting, in the hooks folder.
fn find_installed(file: &str, options: &RenderOptions) -> String {
    let find = match options.scope {
        InstallScope::Project => find_in_project(&format!("{}/{file}", options.scope.hooks_folder())),
        InstallScope::Global => format!("{}; $s = $d + '/{}/{file}'", config_folder(options), USER_HOOKS.path),
        InstallScope::Plugin => format!("$s = $env:PLUGIN_ROOT + '/{}/{file}'", options.scope.hooks_folder()),
    };
    format!("{POWERSHELL_MARK}{find}; $s = $s.Replace('\\', '/')")
}

/// Walks up from the hook's own file, as the command for bash does.
fn find_in_project(path: &str) -> String {
    let step = format!("$d = Split-Path $d; if (!$d) {{ throw '{path} is in no folder at or above the hook' }}");
    format!(
        "$d = $env:COPILOT_HOOK_DIR; if (!$d) {{ $d = $PWD.Path }}; \
         while (!(Test-Path -LiteralPath ($s = $d + '/{path}'))) {{ {step} }}"
    )
}

fn config_folder(options: &RenderOptions) -> String {
    match options.config_folder.as_deref().and_then(|folder| folder.to_str()) {
        Some(folder) => format!("$d = {}", literal(folder)),
        None => format!("$d = $env:COPILOT_HOME; if (!$d) {{ $d = $env:USERPROFILE + '/{CONFIG_FOLDER}' }}"),
    }
}

fn complain(cause: &str, event: HookEvent) -> String {
    let cause = literal(cause);
    let say = if event.fails_closed() { denial(&cause, event) } else { format!("Write-Error {cause}") };
    format!("{say}; exit 2")
}

/// An expression for the answer that denies a call.
fn denial(reason: &str, event: HookEvent) -> String {
    let members = match event {
        HookEvent::PermissionRequest => format!("behavior = 'deny'; message = {reason}"),
        _ => format!("permissionDecision = 'deny'; permissionDecisionReason = {reason}"),
    };
    format!("@{{ {members} }} | ConvertTo-Json -Compress")
}

/// Copilot never shows the model a hook's stderr, so exit 2 with a blank stdout answers with it as JSON.
fn deny_with_stderr(run: &str, event: HookEvent) -> String {
    let answer = denial(&format!("$e.Substring(0, [Math]::Min($e.Length, {}))", limits::DENIAL_REASON_BYTES), event);
    [
        "[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); ",
        // A line of stdout arrives as a string, and one of stderr as an error record. No code means that nothing ran.
        &format!("$r = {run} 2>&1; $c = $LASTEXITCODE; if ($null -eq $c) {{ exit 1 }}; "),
        "$o = @($r | Where-Object { $_ -is [string] }) -join [char]10; ",
        // The record of an empty line would print as the name of its type.
        "$e = @($r | Where-Object { $_ -isnot [string] } | ForEach-Object { $_.Exception.Message }) -join [char]10; ",
        "[Console]::Error.Write($e); ",
        &format!("if ($c -eq 2 -and !$o.Trim() -and $e.Trim()) {{ {answer} }} else {{ $o }}; exit $c"),
    ]
    .concat()
}
