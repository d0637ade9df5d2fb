//! Programs that bring files in from elsewhere: downloads and archives.

use super::super::argument::Argument;
use super::super::call::Call;
use super::super::survey::{Reach, Survey};
use crate::shell::Arguments;

const CURL_OUTPUTS: &str = "-o -D -c --output --dump-header --cookie-jar --trace --trace-ascii --stderr --etag-save";
const CURL_VALUED: &str =
    "-A -b -C -d -e -E -F -H -K -m -r -T -u -w -x -X --output-dir --header --data --request --url";
const WGET_OUTPUTS: &str = "-O -o -a --output-document --output-file --append-output";

pub(super) fn download(survey: &mut Survey<'_>, call: &Call<'_>) {
    let is_curl = call.is("curl");
    let (outputs, valued) = if is_curl {
        (CURL_OUTPUTS, CURL_VALUED)
    } else {
        (WGET_OUTPUTS, "-P -t -T -U -i --directory-prefix --header")
    };
    let line = call.line(&format!("{outputs} {valued}"));
    let in_folder = call.moved_to(line.value("--output-dir -P --directory-prefix"));
    survey.write_all(if is_curl { &in_folder } else { call }, line.values(outputs), &Reach::Itself);

    let keeps_remote_name = if is_curl {
        line.has("-O --remote-name --remote-name-all")
    } else {
        !line.has("-O --output-document --spider")
    };
    let server_decides = line.has(if is_curl { "-J --remote-header-name" } else { "-r -m -i --content-disposition" });
    if keeps_remote_name && server_decides {
        survey.write_all(&in_folder, [&Argument::known(".")], &Reach::Unknown);
    } else if keeps_remote_name {
        let name_in = |url: &Argument| url.with_text(url.file_name().split(['?', '#']).next().unwrap_or_default());
        let names: Vec<_> = line.operands.iter().chain(line.values("--url")).map(name_in).collect();
        survey.write_all(&in_folder, &names, &Reach::Itself);
    }
}

pub(super) fn tar(survey: &mut Survey<'_>, call: &Call<'_>) {
    // The first word may be options without their dash, as in `tar xf`.
    let mut arguments = call.arguments.to_vec();
    if let Some(first) = arguments.first_mut().filter(|first| !first.text.starts_with('-')) {
        let (valued, switches): (String, String) = first.text.chars().partition(|letter| *letter == 'f');
        first.text = format!("-{switches}{valued}");
    }
    let line =
        Arguments::parse(&arguments, "-f -C -T -X -I --file --directory --exclude --strip-components --transform");
    let in_folder = call.moved_to(line.values("-C --directory"));
    if line.has("-x --extract --get") && !line.has("-O --to-stdout") {
        let keeps_names = !line.has("--strip-components --transform --wildcards");
        unpack(survey, &in_folder, if keeps_names { &line.operands } else { &[] });
    } else if line.has("-c -r -u --create --append --update --delete") {
        survey.write_all(call, line.values("-f --file"), &Reach::Itself);
    }
    if line.has("--remove-files") {
        survey.write_all(&in_folder, &line.operands, &Reach::Contents);
    }
}

pub(super) fn unzip(survey: &mut Survey<'_>, call: &Call<'_>) {
    let line = call.line(if call.is("unzip") { "-d -x -P" } else { "-o" });
    let in_folder = call.moved_to(line.value("-d -o"));
    match line.operands.first().map(|first| first.text.as_str()) {
        _ if call.is("unzip") && line.has("-l -t -p -c -v -Z") => {}
        _ if call.is("unzip") => unpack(survey, &in_folder, if line.has("-j") { &[] } else { line.operands_after(1) }),
        Some("x" | "e") => unpack(survey, &in_folder, &[]),
        Some("a" | "u" | "d") => survey.write_all(call, line.operands.get(1), &Reach::Itself),
        _ => {}
    }
}

/// Notes the members that are asked for by name. With none, anything in the folder may be written.
fn unpack(survey: &mut Survey<'_>, call: &Call<'_>, members: &[Argument]) {
    if members.is_empty() || members.iter().any(|member| member.text.contains('*')) {
        let folder = if call.folder.text.is_empty() { Argument::known(".") } else { call.folder.clone() };
        survey.write(&folder, Reach::Unknown);
    } else {
        survey.write_all(call, members, &Reach::Unknown);
    }
}
