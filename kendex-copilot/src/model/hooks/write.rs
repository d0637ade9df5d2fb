use super::{HookEntry, Hooks};
use crate::syntax::Members;
use crate::{Map, Value};

impl Hooks {
    /// Lists of one event and spelling are joined.
    pub(crate) fn to_map(&self) -> Map {
        let mut lists: Map<Vec<Value>> = Map::new();
        for list in &self.events {
            let key = list.event.key(list.spelling);
            let entries = list.entries.iter().map(HookEntry::to_value);
            match lists.get_mut(key) {
                Some(earlier) => earlier.extend(entries),
                None => drop(lists.insert(key, entries.collect::<Vec<_>>())),
            }
        }
        lists
            .iter()
            .fold(Members::default(), |members, (key, list)| members.with(key, list.clone()))
            .finish(&self.extra)
    }
}

impl HookEntry {
    fn to_value(&self) -> Value {
        let typed = |name| Members::default().with("type", name);
        Value::Map(match self {
            Self::Command(hook) => typed("command")
                .maybe("bash", &hook.bash)
                .maybe("powershell", &hook.powershell)
                .maybe("command", &hook.command)
                .maybe("linux", &hook.linux)
                .maybe("osx", &hook.osx)
                .maybe("windows", &hook.windows)
                .maybe("exec", &hook.exec)
                .maybe("args", &hook.args)
                .maybe("cwd", &hook.cwd)
                .maybe("env", &hook.env)
                .maybe("matcher", &hook.matcher)
                .maybe("timeoutSec", &seconds(hook.timeout_sec))
                .maybe("timeout", &seconds(hook.timeout))
                .finish(&hook.extra),
            Self::Http(hook) => typed("http")
                .with("url", hook.url.as_str())
                .maybe("headers", &hook.headers)
                .maybe("allowedEnvVars", &hook.allowed_env_vars)
                .maybe("matcher", &hook.matcher)
                .maybe("timeoutSec", &seconds(hook.timeout_sec))
                .maybe("timeout", &seconds(hook.timeout))
                .finish(&hook.extra),
            Self::Prompt(hook) => typed("prompt").with("prompt", hook.prompt.as_str()).finish(&hook.extra),
            Self::Group(group) => Members::default()
                .maybe("matcher", &group.matcher)
                .with("hooks", group.hooks.iter().map(Self::to_value).collect::<Vec<_>>())
                .finish(&group.extra),
            Self::Skipped(skipped) => return skipped.value.clone(),
        })
    }
}

/// A whole number is written without a fraction, as JavaScript writes it.
pub(super) fn seconds(seconds: Option<f64>) -> Option<Value> {
    seconds.map(|seconds| if seconds as i64 as f64 == seconds { (seconds as i64).into() } else { seconds.into() })
}
