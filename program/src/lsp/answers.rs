//! Hover, completion, definitions and fixes.

use std::path::{Path, PathBuf};

use kendex_copilot::check::ProjectPosition;
use kendex_copilot::{Diagnostic, FileEdit, FixSafety, ItemStory, Result, StateItem};
use serde_json::{Value, json};

use super::folders::{path_of, real_path};
use super::{Server, list};

pub(super) const QUICK_FIX: &str = "quickfix";
pub(super) const FIX_ALL: &str = "source.fixAll.kendex-copilot";
/// The protocol's numbers for the kinds of a completion, and for a request that nobody has typed.
const PROPERTY: u8 = 10;
const VALUE: u8 = 12;
const AUTOMATIC: u8 = 2;

impl Server {
    pub(super) fn hover(&mut self, params: &Value) -> Result<Value> {
        let Some((here, text)) = self.describe(params)? else { return Ok(Value::Null) };
        // In the body of a file, a hover on every word would be in the way.
        let Some(word) = &here.word else {
            let on_first_line = here.item.as_ref().filter(|_| params["position"]["line"] == 0);
            return Ok(on_first_line
                .map_or(Value::Null, |item| json!({"contents": self.client.hover(&whether_it_loads(item))})));
        };
        let named = here.named.iter().map(|item| format!("{} {}", fate(item), item.detail).trim_end().to_owned());
        let lost = here
            .overruled_by
            .iter()
            .map(|file| format!("This value does not count, since `{}` sets another.", file.display()));
        let paragraphs: Vec<_> =
            word.help.iter().cloned().chain(lost).chain(named).chain(here.item.iter().map(whether_it_loads)).collect();
        let hover = json!({"contents": self.client.hover(&paragraphs.join("\n\n")), "range": self.client.range(Some(word.span), &text)});
        Ok(if paragraphs.is_empty() { Value::Null } else { hover })
    }

    pub(super) fn completion(&mut self, params: &Value) -> Result<Value> {
        let Some((ProjectPosition { word: Some(word), .. }, text)) = self.describe(params)? else {
            return Ok(json!([]));
        };
        let (range, kind) = (self.client.range(Some(word.span), &text), if word.is_key { PROPERTY } else { VALUE });
        let item = |one: &kendex_copilot::editor::Completion| {
            let edit = json!({"range": range, "newText": one.text});
            json!({"label": one.name, "kind": kind, "documentation": self.client.documentation(&one.help), "textEdit": edit})
        };
        Ok(word.completions.iter().map(item).collect())
    }

    pub(super) fn definition(&mut self, params: &Value) -> Result<Value> {
        let Some((here, _)) = self.describe(params)? else { return Ok(Value::Null) };
        let items = here.named.iter().filter_map(|item| Some((item.path.as_ref()?, item.line.unwrap_or(1))));
        let location = |(path, line): (&PathBuf, u32)| {
            let start = json!({"line": line - 1, "character": 0});
            json!({"uri": self.folders.uri_of(path), "range": {"start": start, "end": start}})
        };
        Ok(items.chain(here.file.iter().map(|file| (file, 1))).map(location).collect())
    }

    pub(super) fn code_actions(&mut self, params: &Value) -> Result<Value> {
        let Some(path) = file_of(params).filter(|_| self.client.takes_edits_in_actions()) else { return Ok(json!([])) };
        let only: Vec<_> = list(&params["context"]["only"]).iter().filter_map(Value::as_str).collect();
        let is_named =
            |kind: &str| only.iter().any(|wanted| kind == *wanted || kind.starts_with(&format!("{wanted}.")));
        let findings = self.published.get(&path).map_or(&[][..], Vec::as_slice);
        let lines = ["start", "end"].map(|end| params["range"][end]["line"].as_u64().unwrap_or_default() + 1);
        let is_in_range = |found: &&Diagnostic| {
            let (first, last) = found.span.map_or((1, 1), |span| (span.start.line, span.end.line));
            u64::from(first) <= lines[1] && lines[0] <= u64::from(last)
        };
        let in_range = findings.iter().filter(|_| only.is_empty() || is_named(QUICK_FIX)).filter(is_in_range);
        let mut actions: Vec<_> = in_range.filter_map(|found| self.quick_fix(found, &path)).collect();

        // It is proved on the whole project, which is too much for every move of the cursor.
        let is_asked = is_named(FIX_ALL) || (only.is_empty() && params["context"]["triggerKind"] != AUTOMATIC);
        if is_asked && findings.iter().any(|found| found.fix_safety == Some(FixSafety::Safe)) {
            let edit =
                self.folders.workspace_of(&path).map(|workspace| workspace.fix_all(&path)).transpose()?.flatten();
            let edit = edit.and_then(|edit| self.workspace_edit(&[edit]));
            actions.extend(
                edit.map(|edit| json!({"title": "Make all safe fixes in this file", "kind": FIX_ALL, "edit": edit})),
            );
        }
        Ok(actions.into())
    }

    fn quick_fix(&self, finding: &Diagnostic, path: &Path) -> Option<Value> {
        Some(json!({
            "title": finding.fix.as_ref().unwrap_or(&finding.message),
            "kind": QUICK_FIX,
            "isPreferred": finding.fix_safety? == FixSafety::Safe,
            "diagnostics": [self.client.diagnostic(finding, &self.folders.text_of(path))],
            "edit": self.workspace_edit(&finding.edits)?,
        }))
    }

    /// Nothing if it moves a file, and the editor cannot.
    fn workspace_edit(&self, edits: &[FileEdit]) -> Option<Value> {
        let of_text = |edit: &FileEdit| {
            let path = real_path(&edit.path);
            let text = self.folders.text_of(&path);
            let edits = edit
                .text_edits
                .iter()
                .map(|one| json!({"range": self.client.range(Some(one.span), &text), "newText": one.new_text}));
            (self.folders.uri_of(&path), edits.collect::<Value>())
        };
        let texts = edits.iter().filter(|edit| !edit.text_edits.is_empty()).map(of_text);
        let moves: Vec<_> = edits.iter().filter_map(|edit| Some((&edit.path, edit.move_to.as_ref()?))).collect();
        if moves.is_empty() {
            return Some(json!({"changes": texts.collect::<serde_json::Map<_, _>>()}));
        }
        let texts = texts.map(|(uri, edits)| json!({"textDocument": {"uri": uri, "version": null}, "edits": edits}));
        let rename = |(from, to): (&PathBuf, &PathBuf)| json!({"kind": "rename", "oldUri": self.folders.uri_of(from), "newUri": self.folders.uri_of(to)});
        self.client
            .can_move_files()
            .then(|| json!({"documentChanges": texts.chain(moves.into_iter().map(rename)).collect::<Value>()}))
    }

    /// What stands at the request's position, and the text of its file.
    fn describe(&mut self, params: &Value) -> Result<Option<(ProjectPosition, String)>> {
        let Some(path) = file_of(params) else { return Ok(None) };
        let text = self.folders.text_of(&path).into_owned();
        let Some(((line, column), workspace)) =
            self.client.place(&params["position"], &text).zip(self.folders.workspace_of(&path))
        else {
            return Ok(None);
        };
        Ok(workspace.describe_position(&path, line, column)?.map(|here| (here, text)))
    }
}

fn file_of(params: &Value) -> Option<PathBuf> {
    path_of(params["textDocument"]["uri"].as_str()?).map(|path| real_path(&path))
}

fn fate(item: &StateItem) -> String {
    match &item.reason {
        None => format!("The {} `{}` loads.", item.kind, item.name),
        Some(reason) => format!("The {} `{}` is {}: {}.", item.kind, item.name, item.status, reason.message),
    }
}

fn whether_it_loads(story: &ItemStory) -> String {
    story.remarks.iter().chain(&story.advice).fold(fate(&story.item), |text, sentence| text + " " + sentence)
}
