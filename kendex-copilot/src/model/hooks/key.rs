//! The keys of `disabledHooks`.

use super::HookEntry;
use super::write::seconds;
use crate::diagnostic::sha256;
use crate::syntax::Members;
use crate::{EventSpelling, HookEvent, Map, Value};

/// The SHA-256 of the event and the entry as Copilot normalizes it. A prompt has no key (cases/hooks/disabled-by-key).
pub(crate) fn disabling_key(event: HookEvent, spelling: EventSpelling, entry: &HookEntry) -> Option<String> {
    let members = match entry {
        HookEntry::Command(hook) => Members::default()
            .with("type", "command")
            .maybe("bash", &hook.bash.as_deref().or(hook.command.as_deref()))
            .maybe("powershell", &hook.powershell.as_deref().or(hook.command.as_deref()))
            .maybe("windows", &hook.windows)
            .maybe("linux", &hook.linux)
            .maybe("osx", &hook.osx)
            .maybe("exec", &hook.exec)
            .maybe("args", &hook.args)
            .maybe("cwd", &hook.cwd)
            .maybe("env", &hook.env)
            .maybe("timeoutSec", &seconds(hook.timeout_sec.or(hook.timeout))),
        HookEntry::Http(hook) => Members::default()
            .with("type", "http")
            .with("url", hook.url.as_str())
            .maybe("headers", &hook.headers)
            .maybe("allowedEnvVars", &hook.allowed_env_vars)
            .maybe("timeoutSec", &seconds(hook.timeout_sec.or(hook.timeout))),
        _ => return None,
    };
    let pascal_name = (spelling == EventSpelling::Pascal).then(|| event.key(spelling));
    let normal = members.maybe("matcher", &entry.matcher()).maybe("_vsCodeCompat", &pascal_name).finish(&Map::new());
    Some(sha256(format!("{event}\0{}", Value::Map(normal)).as_bytes()))
}
