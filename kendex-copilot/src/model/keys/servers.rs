//! MCP servers, in a file of their own, in a plugin's manifest and in an agent.

use crate::syntax::Shape::{
    self, Bool, BoolOr, Count, Either, Joined, MapOf, Number, Object, OneOf, Refined, Text, Texts,
};
use crate::syntax::{Checked, Key, Keys, Node, key};

pub(crate) const FILE: Keys = &[key("mcpServers", MapOf(&SERVER), "The servers, by name.")];

pub(crate) const SERVER: Shape = Joined(&[MODELLED, CHECKED, CHECKED_BY_NEWER_RELEASES, CHECKED_IF_REMOTE]);
/// Copilot checks less of an agent's server.
pub(crate) const AGENTS_SERVER: Shape = Joined(&[MODELLED, &[DEFER_TOOLS]]);

pub(crate) const UNMODELLED: &[Keys] = &[CHECKED, CHECKED_BY_NEWER_RELEASES, CHECKED_IF_REMOTE];

pub(crate) const TYPES: [&str; 5] = ["local", "stdio", "http", "streamable-http", "sse"];

#[rustfmt::skip]
pub(crate) const MODELLED: Keys = &[
    key("type", OneOf(&TYPES), "How Copilot talks to the server. The default follows from `command` or `url`."),
    key("command", Text, "The program of a local server."),
    key("args", Texts, "The program's arguments. An agent's server must have this key."),
    key("env", MapOf(&Text), "The program's environment. `$NAME`, `${NAME}` and `${NAME:-default}` are expanded."),
    key("cwd", Text, "The program's working folder, from the folder in which Copilot is started."),
    key("url", Text, "The address of a remote server."),
    key("headers", MapOf(&Text), "Headers for that address. Variables are expanded as in `env`."),
    key("tools", Texts, "The server's tools to offer, or `*` for all. An agent's server must have this key."),
    key("timeout", Count(u64::MAX), "Milliseconds allowed for a call."),
    key("disabled", Bool, "If true, the server does not start."),
];

pub(crate) const DEFER_TOOLS: Key =
    key("deferTools", OneOf(&["auto", "never"]), "Whether the tools may be described to the model only on demand.");

const FILTER: Shape = OneOf(&["none", "markdown", "hidden_characters"]);
const SIGN_IN: Shape =
    BoolOr(&Object(&[key("redirectPort", Count(65_535), "The local port that a sign-in returns to.")]));

/// Keys that are not modelled, but whose wrong type still costs the entry (cases/mcp/rare-keys).
#[rustfmt::skip]
pub(crate) const CHECKED: Keys = &[
    key("displayName", Text, "The name to show for the server."),
    key("disableToolCache", Bool, "If true, the server's list of tools is not kept between sessions."),
    key("slowConnectionThresholdMs", Count(i32::MAX as u64), "Milliseconds after which a connection counts as slow."),
    key("oidc", SIGN_IN, "Whether, or how, to sign in with OpenID Connect."),
    key("auth", SIGN_IN, "Whether, or how, to sign in."),
    DEFER_TOOLS,
    key("filterMapping", Either(&[FILTER, MapOf(&FILTER)]), "How results are filtered, for all tools or by tool."),
];

pub(crate) const CHECKED_BY_NEWER_RELEASES: Keys = &[
    key("disableSecretMasking", Bool, "If true, secrets in the server's results are not masked."),
    key("excludeTools", Texts, "The server's tools not to offer."),
];

#[rustfmt::skip]
pub(crate) const CHECKED_IF_REMOTE: Keys = &[
    key("oauthClientId", Text, "The OAuth client to sign in as."),
    key("oauthScopes", Refined(&Texts, check_scopes), "The OAuth scopes to ask for. They need an `oauthClientId`."),
    key("headersRefreshTtlMs", Refined(&Number, check_not_negative), "Milliseconds after which the headers are refreshed."),
    key("oauthPublicClient", Bool, "Whether the OAuth client has no secret."),
    key("oauthGrantType", OneOf(&["authorization_code", "client_credentials"]), "The OAuth flow to use."),
];

fn check_not_negative(node: &Node) -> Checked<()> {
    if node.number()? < 0.0 { Err(node.breach("must not be negative", "Give 0 or more.").into()) } else { Ok(()) }
}

fn check_scopes(node: &Node) -> Checked<()> {
    let is_scope = |scope: &String| {
        !scope.is_empty() && scope.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte))
    };
    match node.strings()? {
        scopes if !scopes.is_empty() && scopes.iter().all(is_scope) => Ok(()),
        _ => Err(node
            .breach("must list at least one scope, each a single word", "Give each scope an entry of its own.")
            .into()),
    }
}
