//! Messages on standard input and output. The crate's own reader would end the server at one that it cannot parse.

use std::io::{self, ErrorKind};
use std::thread::{self, JoinHandle};

use crossbeam_channel::unbounded;
use lsp_server::{Connection, Message, Notification};
use serde_json::json;

/// The connection, and the thread that writes to it.
pub(super) fn on_standard_streams() -> (Connection, JoinHandle<()>) {
    let ((sender, outgoing), (incoming, receiver)) = (unbounded::<Message>(), unbounded());
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let message = match Message::read(&mut input) {
                Ok(Some(message)) => message,
                // The error quotes the message, which may hold a secret.
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    Notification::new(UNREADABLE.into(), json!({})).into()
                }
                _ => return,
            };
            if incoming.send(message).is_err() {
                return;
            }
        }
    });
    let writer =
        thread::spawn(move || drop(outgoing.iter().try_for_each(|message| message.write(&mut io::stdout().lock()))));
    (Connection { sender, receiver }, writer)
}

/// What the server hears in place of such a message.
pub(super) const UNREADABLE: &str = "$/unreadable";
