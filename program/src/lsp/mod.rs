//! A language server over the library's workspaces, one for each folder that the editor has open.

mod answers;
mod client;
mod folders;
mod transport;
mod watcher;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use crossbeam_channel::{after, never, select};
use kendex_copilot::{Diagnostic, Options};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::session::Session;
use crate::{Answer, Context, NAME, Output};
use client::Client;
use folders::Folders;
use watcher::Watcher;

/// Keystrokes and the events of a checkout come in bursts, so findings are worked out this long after the first.
const PAUSE: Duration = Duration::from_millis(40);

/// Serve an editor over the Language Server Protocol, on standard input and output
///
/// It gives findings, quick fixes, fix-all, hover, completion and go-to-definition for Copilot's files.
#[derive(Args)]
pub(crate) struct Lsp {
    /// Some editors pass this. There is no other way to talk to the server
    #[arg(long, hide = true)]
    stdio: bool,
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<String>,
    #[command(flatten)]
    session: Session,
}

type Failure = Box<dyn std::error::Error>;

struct Server {
    connection: Connection,
    client: Client,
    folders: Folders,
    watcher: Watcher,
    /// By real path, as the editor was last told.
    published: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// What was sent for each address, so that only news is.
    sent: HashMap<String, Vec<Value>>,
    is_stale: bool,
}

impl Lsp {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let (connection, writer) = transport::on_standard_streams();
        let was_shut_down = Server::start(connection, self.session.options(context.machine))?.serve()?;
        // It ends once the last answer is out, or nobody reads any more.
        let _ = writer.join();
        Ok(Output::new(String::new(), was_shut_down))
    }
}

impl Server {
    fn start(connection: Connection, machine: Options) -> Result<Self, Failure> {
        let (id, params) = connection.initialize_start()?;
        let (client, mut folders) = (Client::new(&params["capabilities"]), Folders::new(machine));
        let capabilities = json!({
            "positionEncoding": client.encoding(),
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "codeActionProvider": {"codeActionKinds": [answers::QUICK_FIX, answers::FIX_ALL]},
            "hoverProvider": true,
            "definitionProvider": true,
            "completionProvider": {"triggerCharacters": ["\"", "|", "["]},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        });
        let about = json!({"name": NAME, "version": kendex_copilot::library_version()});
        connection.initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": about}))?;
        let listed = list(&params["workspaceFolders"]).iter().map(|folder| &folder["uri"]);
        listed.chain([&params["rootUri"]]).filter_map(Value::as_str).for_each(|uri| folders.add(uri));
        if client.can_watch() {
            let options = json!({"watchers": [{"globPattern": "**/*"}]});
            let wish = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
            let request = Request::new(0.into(), "client/registerCapability".into(), json!({"registrations": [wish]}));
            connection.sender.send(request.into())?;
        }
        let (watcher, published, sent) = (Watcher::new(), BTreeMap::new(), HashMap::new());
        Ok(Self { connection, client, folders, watcher, published, sent, is_stale: true })
    }

    /// Whether the editor has ended it in due form.
    fn serve(mut self) -> Result<bool, Failure> {
        let mut due = None;
        loop {
            let timer = if self.is_stale { due.get_or_insert_with(|| after(PAUSE)).clone() } else { never() };
            select! {
                recv(self.connection.receiver) -> message => match message {
                    Ok(Message::Request(request)) if self.connection.handle_shutdown(&request)? => return Ok(true),
                    Ok(Message::Request(request)) => self.answer(request)?,
                    Ok(Message::Notification(news)) if news.method == transport::UNREADABLE => {
                        let warning = json!({"type": 2, "message": "A message was not valid JSON-RPC, and is passed over."});
                        self.connection.sender.send(Notification::new("window/logMessage".into(), warning).into())?;
                    }
                    Ok(Message::Notification(news)) if news.method != "exit" => self.hear(&news),
                    Ok(Message::Response(_)) => {}
                    _ => return Ok(false),
                },
                recv(self.watcher.changes) -> paths => self.is_stale |= self.folders.refresh(paths?.as_deref()),
                recv(timer) -> _ => {
                    due = None;
                    self.publish()?;
                }
            }
        }
    }

    fn hear(&mut self, Notification { method, params }: &Notification) {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let uris = |entries| list(entries).iter().filter_map(|entry| entry["uri"].as_str());
        self.is_stale |= match method.as_str() {
            "textDocument/didOpen" => self.folders.set_text(uri, params["textDocument"]["text"].as_str()),
            "textDocument/didChange" => {
                let text = list(&params["contentChanges"]).last().and_then(|change| change["text"].as_str());
                text.is_some() && self.folders.set_text(uri, text)
            }
            "textDocument/didClose" => self.folders.set_text(uri, None),
            "textDocument/didSave" => self.folders.refresh(Some(&Vec::from_iter(folders::path_of(uri)))),
            "workspace/didChangeWatchedFiles" => {
                self.folders.refresh(Some(&Vec::from_iter(uris(&params["changes"]).filter_map(folders::path_of))))
            }
            "workspace/didChangeWorkspaceFolders" => {
                uris(&params["event"]["removed"]).for_each(|uri| self.folders.remove(uri));
                uris(&params["event"]["added"]).for_each(|uri| self.folders.add(uri));
                true
            }
            _ => false,
        };
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<(), Failure> {
        // An answer is never about an older text.
        self.publish()?;
        let answer = match method.as_str() {
            "textDocument/hover" => self.hover(&params),
            "textDocument/completion" => self.completion(&params),
            "textDocument/definition" => self.definition(&params),
            "textDocument/codeAction" => self.code_actions(&params),
            _ => {
                let refusal = Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("no method {method}"));
                return Ok(self.connection.sender.send(refusal.into())?);
            }
        };
        let response = match answer {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, error.message),
        };
        Ok(self.connection.sender.send(response.into())?)
    }

    fn publish(&mut self) -> Result<(), Failure> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(());
        }
        let (findings, failures) = self.folders.findings();
        // An editor keeps a file's old findings until it is sent an empty list.
        let mut news: BTreeMap<_, _> = self.sent.keys().map(|uri| (uri.clone(), Vec::new())).collect();
        for (path, findings) in &findings {
            let text = self.folders.text_of(path);
            news.insert(
                self.folders.uri_of(path),
                findings.iter().map(|found| self.client.diagnostic(found, &text)).collect(),
            );
        }
        for (path, error) in failures {
            let diagnostic =
                json!({"range": self.client.range(None, ""), "severity": 1, "source": NAME, "message": error.message});
            news.entry(self.folders.uri_of(&path)).or_default().push(diagnostic);
        }
        for (uri, diagnostics) in news.iter().filter(|(uri, diagnostics)| self.sent.get(*uri) != Some(diagnostics)) {
            let params = json!({"uri": uri, "diagnostics": diagnostics});
            self.connection.sender.send(Notification::new("textDocument/publishDiagnostics".into(), params).into())?;
        }
        self.sent = news.into_iter().filter(|(_, diagnostics)| !diagnostics.is_empty()).collect();
        self.published = findings;

        let mut watch = self.folders.watch();
        watch.retain(|watched| !(self.client.can_watch() && self.folders.is_in_an_open_one(&watched.path)));
        // What has changed in a new folder before it was watched would go unseen.
        if self.watcher.watch_only(&watch) {
            self.is_stale = self.folders.refresh(None);
        }
        Ok(())
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
