mod cmd;
mod decoder;
mod launch;
mod transcript;
