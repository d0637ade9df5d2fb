use super::{Bytes, Held, Hold};
use crate::headless::*;
use crate::{Error, Result};

/// On Windows, Python and Node give a crash's exit code unsigned, and Rust gives the same bits signed.
fn signed(exit_code: i64) -> Result<i32> {
    let bits = i32::try_from(exit_code).or(u32::try_from(exit_code).map(u32::cast_signed));
    bits.map_err(|_| Error::invalid("the exit code does not fit in 32 bits"))
}

operations! {
    fn build_launch(prompt: String; options: LaunchOptions) -> Launch = build_launch(&prompt, &options)?;
    fn quote_for_cmd(launch: Launch) -> String = quote_for_cmd(&launch)?;
    fn parse_permission_patterns(text: String) -> Vec<PermissionPattern> = parse_permission_patterns(&text)?;
    fn user_text(message: String) -> String = user_text(&message).to_owned();

    fn StreamDecoder::new() -> Hold<StreamDecoder> = Hold(StreamDecoder::new());
    fn StreamDecoder::feed(this: Held<StreamDecoder>, chunk: Bytes) -> Vec<StreamEvent> = this.feed(&chunk)?;
    fn StreamDecoder::finish(this: Held<StreamDecoder>) -> Vec<StreamEvent> = this.finish();

    fn Transcript::new() -> Hold<Transcript> = Hold(Transcript::new());
    fn Transcript::feed(this: Held<Transcript>, chunk: Bytes) -> Vec<StreamEvent> = this.feed(&chunk)?;
    fn Transcript::take_text(this: Held<Transcript>) -> String = this.take_text();
    fn Transcript::tool_runs(this: Held<Transcript>) -> Vec<&ToolRun> = this.tool_runs().iter().collect();
    fn Transcript::finish(this: Held<Transcript>, exit_code: Option<i64>, stderr: String) -> RunSummary =
        this.finish(exit_code.map(signed).transpose()?, &stderr);
}
