//! Bounds on what one input may cost. `docs/reference/limits.md` states them.

/// Copilot's own cap on an agent or skill file.
pub(crate) const DEFINITION_BYTES: u64 = 1 << 20;
/// Any other file that is read whole.
pub(crate) const FILE_BYTES: u64 = 8 << 20;
/// Nesting of JSON and YAML. Copilot's parsers stop at the same depth.
pub(crate) const NESTING: usize = 128;
/// Values in one JSON or YAML document, after aliases are expanded.
pub(crate) const DOCUMENT_NODES: usize = 200_000;
/// Values that aliases may expand YAML to, beside two for each of its bytes.
pub(crate) const ALIAS_NODES: usize = 5_000;
/// Bytes of text that each of those values may bring.
pub(crate) const ALIAS_BYTES_PER_NODE: usize = 64;
/// Bytes of YAML times its opening brackets: the scanner's cost grows with that product.
pub(crate) const YAML_SCAN_WORK: usize = 100_000_000;
/// Directory entries visited under one customization folder.
pub(crate) const SCAN_ENTRIES: usize = 200_000;
/// Bytes read under one customization folder.
pub(crate) const SCAN_BYTES: u64 = 256 << 20;
/// Steps that the ordinary files of one state may take, a step being about one parsed YAML value.
pub(crate) const ORDINARY_STEPS: usize = 1_500_000;
/// One customization folder's share of them.
pub(crate) const SCAN_STEPS: usize = 1_000_000;
/// Steps that make a file costly.
pub(crate) const COSTLY_FILE_STEPS: usize = 10_000;
/// Steps of costly files, past which no further one is parsed.
pub(crate) const COSTLY_STEPS: usize = 500_000;
/// Directory entries that `why` looks through for files that Copilot does not read.
pub(crate) const SEARCHED_ENTRIES: usize = 50_000;
/// Subfolders of the working folder that are checked for instructions of their own.
pub(crate) const NEARBY_FOLDERS: usize = 200;
/// Diagnostics kept for one state.
pub(crate) const DIAGNOSTICS_PER_STATE: usize = 10_000;
/// Distinct globs that one question compiles.
pub(crate) const GLOBS_PER_QUESTION: usize = 10_000;
/// Files and folders of a repository that `check` holds the globs of instructions against.
pub(crate) const GLOBBED_PATHS: usize = 100_000;
/// How often, in all, it holds a glob against a path.
pub(crate) const GLOB_TRIES: usize = 5_000_000;
/// Searches, in one catalog, for the folder that a wrong `source` is meant to name.
pub(crate) const CURED_SOURCES: usize = 100;
/// `@` mentions that are looked up for one instruction file, with all that it imports.
pub(crate) const MENTIONS_PER_FILE: usize = 2_000;
/// Diagnostics kept for one file.
pub(crate) const DIAGNOSTICS_PER_FILE: usize = 1_000;
/// Frontmatter whose syntax gets a fix as data. It is parsed again for each value that is mended.
pub(crate) const MENDED_YAML_BYTES: usize = 16 << 10;
/// Values that one such fix mends.
pub(crate) const MENDED_YAML_VALUES: usize = 8;
/// Pairs of names that are compared to guess what the unknown names of one state are meant to be.
pub(crate) const NAME_COMPARISONS: usize = 200_000;
/// Files that are named in the findings on one folder that Copilot does not read.
pub(crate) const UNREAD_FILES: usize = 2_000;
/// One hook matcher or glob.
pub(crate) const PATTERN_BYTES: usize = 4096;
/// A declared name, in the form in which it is installed.
pub(crate) const DECLARED_NAME_BYTES: usize = 64;
/// The path of an installed file, from the project or the home folder.
pub(crate) const INSTALL_PATH_BYTES: usize = 1024;
/// The parts of that path.
pub(crate) const INSTALL_PATH_PARTS: usize = 20;
/// TOML, frontmatter and agents' hooks of one set of declarations, which cost far more than text that is only copied.
pub(crate) const DECLARED_STRUCTURE_BYTES: usize = 4 << 20;
/// Files and entries installed in one scope.
pub(crate) const INSTALL_FILES: usize = 10_000;
/// The files of all items of a source, where one that several share counts for each.
pub(crate) const SHARED_COPIES: usize = 5 * INSTALL_FILES;
/// The bytes of those files.
pub(crate) const SHARED_COPY_BYTES: u64 = 4 * INSTALL_BYTES;
/// Hook registrations of one install request, each of which has a pattern to compile.
pub(crate) const INSTALL_REGISTRATIONS: usize = 3_000;
/// The files of one installed item together.
pub(crate) const ITEM_BYTES: u64 = 32 << 20;
/// The files of one install request together.
pub(crate) const INSTALL_BYTES: u64 = 64 << 20;
/// The files on disk that one plan compares: an earlier install, the shared files and the lock.
pub(crate) const INSTALLED_BYTES: u64 = 2 * INSTALL_BYTES;
/// A journal, which holds those files in base64.
pub(crate) const JOURNAL_BYTES: u64 = 2 * INSTALLED_BYTES;
/// The writes to one scope that can be undone.
pub(crate) const UNDO_WRITES_IN_SCOPE: usize = 50;
/// The writes to all scopes that can be undone.
pub(crate) const UNDO_WRITES: usize = 1_000;
/// The journals of those writes together.
pub(crate) const UNDO_BYTES: u64 = 256 << 20;
/// Lines of a file that a plan gives a diff for.
pub(crate) const DIFF_LINES: usize = 20_000;
/// The diffs of one plan together.
pub(crate) const DIFF_BYTES: usize = 128 << 20;
/// What the wrapper of a hook's script passes on of its stderr.
pub(crate) const DENIAL_REASON_BYTES: usize = 8 << 10;
/// The JSON arguments of one call from a binding.
#[cfg(feature = "bridge")]
pub(crate) const ARGUMENT_BYTES: usize = 64 << 20;
/// Their nesting: a document of the greatest depth, inside the results that may hold it.
#[cfg(feature = "bridge")]
pub(crate) const ARGUMENT_NESTING: usize = NESTING + 32;
/// One hook payload.
pub(crate) const PAYLOAD_BYTES: usize = 16 << 20;
/// What Copilot reads of a hook's output.
pub(crate) const HOOK_OUTPUT_BYTES: usize = 10 << 20;
/// An answer that we print, which must stay well below that.
pub(crate) const ANSWER_BYTES: usize = 8 << 20;
/// The reason for a denial. The rest is cut, so that no denial grows past `ANSWER_BYTES`.
pub(crate) const REASON_BYTES: usize = 16 << 10;
/// Targets of one tool call that a guard judges.
pub(crate) const GUARD_TARGETS: usize = 64;
/// Brackets, substitutions and shells inside one another in a command line.
pub(crate) const SHELL_NESTING: usize = 32;
/// How often a `bash -c` may hold another, in a command that is shipped or imported.
pub(crate) const NESTED_LINES: usize = 3;
/// The work of following one shell command, a step being about one word.
pub(crate) const SHELL_STEPS: usize = 500_000;
/// Files of one configuration folder that a guard lists to see what a `find` selects.
pub(crate) const GUARD_LISTING: usize = 2_000;
/// A hook's command line that is examined for programs that cannot start.
pub(crate) const CHECKED_COMMAND_BYTES: usize = 16 << 10;
/// Folders of `PATH` in which a program is looked for.
pub(crate) const SEARCHED_FOLDERS: usize = 256;
/// The start of a file such as `Makefile`, in which the path of an ignored program is looked for.
pub(crate) const BUILD_FILE_BYTES: usize = 64 << 10;
/// The submodules whose git configuration is examined, nested ones included.
pub(crate) const SUBMODULES: usize = 200;
/// The files of a checkout's git configuration, with those that it includes.
pub(crate) const GIT_CONFIG_FILES: usize = 32;
/// The start of a script, in which its `#!` line and its line ends are examined.
pub(crate) const SCRIPT_START_BYTES: usize = 8 << 10;
/// One line of a headless run's stream.
pub(crate) const STREAM_LINE_BYTES: usize = 32 << 20;
/// Lines in one piece of that stream, whose events are all returned at once.
pub(crate) const STREAM_CHUNK_LINES: usize = 200_000;
/// What a transcript retains.
pub(crate) const TRANSCRIPT_BYTES: usize = 128 << 20;
/// Opening braces in one glob.
pub(crate) const GLOB_BRACES: usize = 64;
/// Backtracking steps for one matcher on one name.
pub(crate) const MATCHER_STEPS: usize = 10_000;
/// The worst case of a matcher that needs no such count.
pub(crate) const TAME_MATCHER_STEPS: usize = 100_000;
/// Items and members of the settings in one file, each of which is kept with its place.
pub(crate) const SETTING_PARTS: usize = 10_000;
/// Folders in one discovery list, or directory marketplaces in all settings.
pub(crate) const LISTED_FOLDERS: usize = 100;
/// Hooks of one file whose matchers are tried against tool names, which costs far more than checking their syntax.
pub(crate) const MATCHERS_TRIED: usize = 500;
/// Hook entries, MCP servers or plugins in one file.
pub(crate) const ENTRIES_PER_FILE: usize = 2_000;
/// A path that a guard asks about.
pub(crate) const PATH_BYTES: usize = 4096;
/// Skill files that one routing scan reads, in all.
pub(crate) const ROUTING_BYTES: usize = 128 << 20;
/// The command that starts the adapter of Claude's hooks. Linux refuses an argument of 128 KiB.
pub(crate) const HOOK_COMMAND_BYTES: usize = 120 << 10;
/// Windows refuses a command line of 32,767 characters, of which PowerShell's own path and flags take some.
pub(crate) const WINDOWS_COMMAND_BYTES: usize = 32_000;
/// Words of a custom hook's command that are tried as the names of its scripts.
pub(crate) const COMMAND_WORDS_OPENED: usize = 8;
/// Folders of one repository that `check` searches for projects and plugins.
pub(crate) const CHECKED_FOLDERS: usize = 1_000_000;
/// Git's index, from which `check` learns what is tracked.
pub(crate) const GIT_INDEX_BYTES: u64 = 512 << 20;
/// A baseline of `check`.
pub(crate) const BASELINE_BYTES: u64 = 128 << 20;

/// A URL or a word of a command in which variables are expanded for a rule of policy.
pub(crate) const POLICY_EXPANSION_BYTES: usize = 4 << 10;
/// Times that `check --fix` repairs and checks again.
pub(crate) const FIX_ROUNDS: usize = 100;
/// Times that fixes are planned anew without those that did harm. After that, none is made.
pub(crate) const FIX_TRIALS: usize = 8;
/// Files of a checkout that are searched for what names a file that a fix would move.
pub(crate) const SEARCHED_FILES: usize = 200_000;
/// Their bytes.
pub(crate) const SEARCHED_BYTES: usize = 1 << 30;
/// Words of a command, or files of a call, that `permission_for` holds against the rules.
pub(crate) const PERMISSION_PARTS: usize = 2_000;
/// Rules times parts of the call, in one `permission_for`.
pub(crate) const PERMISSION_STEPS: usize = 200_000;

/// The names of a matcher that are compared with those of tools.
pub(crate) const MATCHER_WORDS: usize = 32;
/// Places in a file that one fix changes.
pub(crate) const EDITS_PER_FIX: usize = 5_000;
/// The work on the ignore files of one checkout, in steps of about one pattern tried on one path.
pub(crate) const IGNORE_STEPS: usize = 50_000_000;
/// Commits, folders and files that a guard reads from git to judge one line.
pub(crate) const GIT_OBJECTS: usize = 20_000;

/// The files that are read for the digests of one state, beside those of its configuration.
pub(crate) const DIGESTED_BYTES: u64 = 64 << 20;
/// The files and folders of one skill or extension, or the files that one command leads to.
pub(crate) const DIGESTED_ENTRIES_OF_ITEM: usize = 1_000;
/// The names that are listed or looked up for the digests of one state.
pub(crate) const DIGEST_STEPS: usize = 300_000;
/// The names that are listed in search of deeper instructions.
pub(crate) const SEARCHED_NAMES: usize = 2_000;
/// An index of git's that is searched for them.
pub(crate) const SEARCHED_INDEX_BYTES: u64 = 2 << 20;
/// The scripts that a guard reads to find what hooks load in turn.
pub(crate) const GUARDED_SCRIPTS: usize = 200;
/// What is read of them in all.
pub(crate) const GUARDED_BYTES: usize = 4 << 20;
/// The names that a guard looks up for those scripts, each from one folder.
pub(crate) const GUARDED_LOADS: usize = 20_000;
/// A script that is searched for the names of the files that it loads.
pub(crate) const FOLLOWED_SCRIPT_BYTES: usize = 128 << 10;
/// A file so short that someone could guess all of it but a secret.
pub(crate) const GUESSABLE_FILE_BYTES: usize = 2 << 10;
