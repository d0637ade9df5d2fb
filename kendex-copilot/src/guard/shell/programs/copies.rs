//! Programs that put sources at a destination, which may be a file's new name or a folder to put it in.

use super::super::argument::{Argument, Certainty};
use super::super::call::Call;
use super::super::survey::{Reach, Survey};
use crate::shell::Arguments;

const RSYNC_VALUED: &str = "-e -f -B -T --rsh --exclude --include --filter --exclude-from --include-from --files-from \
    --chmod --chown --backup-dir --suffix --link-dest --compare-dest --log-file --temp-dir --max-size --min-size \
    --bwlimit --timeout --port --rsync-path";

/// One copy, move or link. Its paths are taken from the folder in which the line starts.
pub(super) struct Transfer {
    pub(super) source: Argument,
    pub(super) destination: Argument,
    pub(super) placement: Placement,
    pub(super) is_recursive: bool,
}

/// How the destination is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// As a folder to put the source in.
    Inside,
    /// As the source's new name.
    Exactly,
    /// As a folder if it is one, and otherwise as the new name.
    InsideIfFolder,
}

pub(super) fn run(survey: &mut Survey<'_>, call: &Call<'_>) {
    let line = call.line(match call.name.as_str() {
        "rsync" => RSYNC_VALUED,
        "scp" => "-P -i -o -F -l -c -J",
        "install" => "-t -S -m -o -g --target-directory --mode --owner --group",
        _ => "-t -S --target-directory --suffix",
    });
    if call.is("install") && line.has("-d --directory") {
        return survey.write_all(call, &line.operands, &Reach::NewFolder);
    }
    if call.is("rsync git") && line.has("-n --dry-run --list-only") {
        return;
    }
    let here = Argument::known(".");
    let (destination, sources) = match (line.value("-t --target-directory"), line.operands.split_last()) {
        (Some(folder), _) => (folder, line.operands.as_slice()),
        (None, Some((_, []))) if call.is("ln") => (&here, line.operands.as_slice()),
        (None, Some(split)) => split,
        (None, None) => return,
    };
    let is_remote = |path: &Argument| call.is("rsync scp") && path.text.find(':').is_some_and(|index| index > 1);
    for source in sources {
        if call.is("mv git") || line.has("--remove-source-files") {
            survey.write_all(call, [source], &Reach::Contents);
        }
        if !is_remote(destination) {
            let destination = if line.has("--parents") || (call.is("rsync") && line.has("-R --relative")) {
                destination.join(&source.with_text(source.text.trim_start_matches('/')))
            } else {
                destination.clone()
            };
            place(survey, call, &line, source, &destination, sources.len() > 1);
        }
    }
}

fn place(
    survey: &mut Survey<'_>,
    call: &Call<'_>,
    line: &Arguments<Argument>,
    source: &Argument,
    destination: &Argument,
    has_several_sources: bool,
) {
    let is_rsync = call.is("rsync");
    let is_recursive = call.is("mv git ln") || line.has("-r -R -a --recursive --archive");
    let copies_contents = source.text.ends_with("/.") || source.text == "." || (is_rsync && source.text.ends_with('/'));
    let names_the_result =
        line.has("--parents --no-target-directory") || line.has(if is_rsync { "-R --relative" } else { "-T" });
    let placement = if copies_contents || names_the_result {
        Placement::Exactly
    } else if has_several_sources
        || line.value("-t --target-directory").is_some()
        || (is_rsync && survey.is_folder(&call.path(source)))
    {
        Placement::Inside
    } else {
        Placement::InsideIfFolder
    };
    let transfer = Transfer { source: call.path(source), destination: call.path(destination), placement, is_recursive };
    let result = transfer.note(survey);
    if is_rsync && line.has("--delete --delete-before --delete-during --delete-after --delete-excluded") {
        // What an exclusion spares is not worked out.
        let spares_some = line.has("--exclude --exclude-from -f --filter");
        survey.write(&result, if spares_some { Reach::Unknown } else { Reach::Contents });
    }
    if call.is("ln link cp") && line.has("-s --symbolic --symbolic-link") {
        survey.note_link(&result, source);
    } else if call.is("ln link") || (call.is("cp") && line.has("-l --link")) {
        // A hard link is a second name under which the source can be changed.
        survey.write(&transfer.source, Reach::Itself);
    }
}

impl Transfer {
    /// Notes the write to where the source really ends up, and gives that path.
    pub(super) fn note(&self, survey: &mut Survey<'_>) -> Argument {
        let goes_inside = match self.placement {
            Placement::InsideIfFolder => self.destination_is_folder(survey),
            placement => placement == Placement::Inside,
        };
        let has_known_name = self.source.is_known() || !self.source.file_name().contains(['$', ')', '}', '*']);
        let (result, reach) = match self.source.certainty {
            Certainty::Found(_) | Certainty::SomewhereBelow if goes_inside => {
                (self.destination.clone(), Reach::Unknown)
            }
            _ if goes_inside && !has_known_name => (self.destination.clone(), Reach::Unknown),
            _ if goes_inside => {
                (self.destination.join(&Argument::known(format!("./{}", self.source.file_name()))), self.reach(survey))
            }
            _ => (self.destination.clone(), self.reach(survey)),
        };
        let result = result.with_text(result.text.replace("/./", "/"));
        survey.write(&result, reach);
        result
    }

    fn reach(&self, survey: &mut Survey<'_>) -> Reach {
        let exists = survey.machine.files().kind(&survey.absolute(&self.source)).is_ok();
        if self.is_recursive && !exists {
            Reach::Unknown
        } else if self.is_recursive && survey.is_folder(&self.source) {
            Reach::CopyOf(self.source.text.clone())
        } else {
            Reach::Itself
        }
    }

    fn destination_is_folder(&self, survey: &mut Survey<'_>) -> bool {
        let name = self.destination.file_name();
        // A folder that is renamed may be given with a slash, as in `mv old new/`.
        let has_slash = self.destination.text.ends_with('/') && !survey.is_folder(&self.source);
        has_slash || [".", "..", "~"].contains(&name) || survey.is_folder(&self.destination)
    }
}
