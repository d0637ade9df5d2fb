//! What a name or a word says about being secret.

/// Words that mark a name as a credential's when they stand alone, as in `API_KEY` but not in `KEYBOARD`.
const CREDENTIAL_WORDS: [&str; 11] =
    ["key", "keys", "pass", "pwd", "pat", "auth", "authorization", "bearer", "cookie", "credential", "credentials"];
/// Words that do so also at the end of a longer one, as in `PGPASSWORD`.
const CREDENTIAL_ENDINGS: [&str; 8] =
    ["token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey", "privatekey"];
/// Last words of a name that tells something about a credential, as `TOKEN_FILE` and `AUTH_MODE` do.
const DESCRIBING_WORDS: [&str; 20] = [
    "file", "path", "dir", "url", "uri", "endpoint", "host", "port", "mode", "type", "method", "provider", "name",
    "user", "username", "env", "var", "limit", "ttl", "timeout",
];
/// How the tokens of well-known services start.
const TOKEN_STARTS: [&str; 18] = [
    "ghp_",
    "ghr_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_live_",
    "rk_live_",
    "xoxb-",
    "xoxp-",
    "npm_",
    "hf_",
    "pypi-",
    "AKIA",
    "AIza",
    "eyJ",
];
pub(super) const SHORTEST_TOKEN: usize = 20;

/// The names of files that hold nothing but secrets.
const SECRET_NAMES: [&str; 12] = [
    ".pgpass",
    ".dev.vars",
    "credentials",
    ".env",
    ".envrc",
    ".netrc",
    ".pypirc",
    ".git-credentials",
    "credentials.json",
    "id_rsa",
    "id_ecdsa",
    "id_ed25519",
];

/// Whether a file, at this path with `/` between its parts, is one that people keep to themselves.
pub(crate) fn is_file_of_secrets(relative: &str, bytes: &[u8]) -> bool {
    let name = relative.rsplit('/').next().unwrap_or(relative).to_lowercase();
    // An editor's copy of a file holds what the file does.
    let swapped = name.strip_suffix(".swp").and_then(|name| name.strip_prefix('.'));
    let name =
        [".bak", ".orig", "~"].iter().fold(swapped.unwrap_or(&name), |name, ending| name.trim_end_matches(ending));
    let holds = |text: &str| memchr::memmem::find(bytes, text.as_bytes()).is_some();
    if is_sample(name) {
        return false;
    }
    SECRET_NAMES.contains(&name)
        || name.starts_with(".env.")
        || name.ends_with(".env")
        || (name == ".npmrc" && holds("_auth"))
        || ((name.ends_with(".pem") || name.ends_with(".key") || bytes.starts_with(b"-----"))
            && holds("PRIVATE KEY-----"))
}

pub(super) fn is_sample(name: &str) -> bool {
    [".example", ".sample", ".template"].iter().any(|ending| name.ends_with(ending))
}

/// Whether every value below this key of a document is secret.
pub(crate) fn holds_secrets(key: &str) -> bool {
    // A finding often points at a near miss such as `envs`, `environment` or `httpHeaders`.
    let is_map_of_secrets = |word: &String| {
        word.starts_with("env") || word.starts_with("header") || ["tokens", "secrets"].contains(&word.as_str())
    };
    // `allowedEnvVars` lists names. A variable's name elsewhere has slipped out of its `env` through a misplaced brace.
    (words(key).iter().any(is_map_of_secrets) && key != "allowedEnvVars")
        || is_variable_name(key)
        || names_credential(key)
}

/// Whether this key holds text for people, in which `key: value` is no pair.
pub(crate) fn is_prose(key: &str) -> bool {
    ["name", "description", "argument-hint"].contains(&key)
}

/// Whether this could be the name of a variable or a header.
pub(crate) fn is_plain_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// Whether this is written as the names of environment variables are.
pub(super) fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

/// Whether the value is `${NAME}`, or VS Code's `${env:NAME}` or `${input:name}`, and nothing more.
pub(crate) fn is_reference(value: &str) -> bool {
    let Some(inside) = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) else { return false };
    is_plain_name(inside.strip_prefix("env:").or(inside.strip_prefix("input:")).unwrap_or(inside))
}

/// Whether this word is a token of a well-known service.
pub(super) fn is_known_token(word: &str) -> bool {
    if word.len() < SHORTEST_TOKEN {
        return false;
    }
    let word = word.trim_start_matches('-');
    let mut starts = TOKEN_STARTS.iter().filter(|start| start.as_bytes().first() == word.as_bytes().first());
    let Some(rest) = starts.find_map(|start| word.strip_prefix(start)) else { return false };
    // A name such as `sk-learn-pipelines-v2` is made of short words in one letter case.
    let has = |class: fn(&u8) -> bool| rest.as_bytes().iter().any(class);
    let longest_run = rest.split(['-', '_']).map(str::len).max().unwrap_or_default();
    longest_run >= 16 || (has(u8::is_ascii_digit) && (has(u8::is_ascii_uppercase) || longest_run >= 12))
}

/// Whether a variable, a header, a flag or a key of this name holds a credential.
pub(crate) fn names_credential(name: &str) -> bool {
    let words = words(name);
    let marks = |word: &String| {
        CREDENTIAL_WORDS.contains(&word.as_str()) || CREDENTIAL_ENDINGS.iter().any(|ending| word.ends_with(ending))
    };
    words.iter().any(marks) && words.last().is_some_and(|last| !DESCRIBING_WORDS.contains(&last.as_str()))
}

/// The lower-case words of `API_KEY`, `--api-key` or `apiKey`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if follows_lower_case && letter.is_ascii_uppercase() {
            spaced.push(' ');
        }
        follows_lower_case = letter.is_ascii_lowercase();
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(Into::into).collect()
}
