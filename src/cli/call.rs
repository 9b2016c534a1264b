//! `errand call`: any tool from a shell, in a session that lasts from one command to the next.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use clap::Args;
use serde_json::{Value, json};

use super::exchange::{Reply, call_once};
use super::{Error, Result, say};
use crate::mcp::{Command, Link, Shell, ToHub};
use crate::outcome::Outcome;
use crate::store::Home;
use crate::tools::{self, Definition};

const LONGEST_INPUT: u64 = 8_000_000;
const PICTURES_KEPT_FOR: Duration = Duration::from_secs(24 * 3_600);

#[derive(Args)]
pub struct Call {
    /// The tool; with none, list them all with their arguments
    tool: Option<String>,
    /// Its arguments as a JSON object, or - to read them from stdin
    #[arg(value_name = "JSON")]
    arguments: Option<String>,
    /// Use the session of this name, in place of this folder's
    #[arg(long, value_name = "NAME")]
    session: Option<String>,
    /// End the session, and close its browser
    #[arg(long, conflicts_with = "tool")]
    end: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(home: &Home, call: Call) -> Result<()> {
    let shell = Shell {
        name: call.session,
        folder: env::current_dir()?,
    };
    if call.end {
        if let Some(link) = Link::connect(home).await {
            link.command(Command::EndShell(shell)).await?;
        }
        return say("The session has ended.");
    }
    let Some(tool) = call.tool else {
        return list_tools(call.json);
    };

    let tool = tool.trim().to_lowercase().replace('-', "_");
    let calling = async {
        let arguments = read_arguments(call.arguments)?;
        let mut link = Link::connect_or_start(home).await?;
        link.request(ToHub::OpenShell(shell)).await?;
        call_to_its_end(&mut link, &tool, arguments, call.json).await
    };
    print(home, calling.await, call.json)
}

/// Makes the call again for as long as its work goes on.
pub async fn call_to_its_end(
    link: &mut Link,
    tool: &str,
    arguments: Value,
    wants_data: bool,
) -> Result<Reply> {
    let mut id = 0;
    loop {
        let reply = call_once(link, id, tool, arguments.clone(), wants_data).await?;
        if reply.outcome != Outcome::StillRunning {
            return Ok(reply);
        }
        id += 1;
    }
}

/// Prints the reply, and gives the error that sets the exit code for it.
pub fn print(home: &Home, reply: Result<Reply>, as_json: bool) -> Result<()> {
    let reply = match reply {
        Err(error) if as_json => {
            let mut printed = json!(error.outcome());
            printed["text"] = error.to_string().into();
            let _ = say(&format!("{printed:#}"));
            return Err(Error::Reported(error.outcome()));
        }
        reply => reply?,
    };
    let picture = reply
        .picture
        .map(|picture| keep_picture(home, picture))
        .transpose()?;
    let printed = if as_json {
        let mut printed = json!(reply.outcome);
        printed["text"] = reply.text.into();
        printed["picture"] = json!(picture.as_ref().map(|path| path.to_string_lossy()));
        printed["data"] = json!(reply.data);
        say(&format!("{printed:#}"))
    } else if let Some(picture) = picture {
        say(&format!("{}\nPicture: {}", reply.text, picture.display()))
    } else {
        say(&reply.text)
    };
    // A failure keeps its exit code even if the reader has closed the pipe.
    match reply.outcome {
        Outcome::Done => printed,
        outcome => Err(Error::Reported(outcome)),
    }
}

fn read_arguments(given: Option<String>) -> Result<Value> {
    let mut text = given.unwrap_or_default();
    if text == "-" {
        text.clear();
        io::stdin().take(LONGEST_INPUT).read_to_string(&mut text)?;
    }
    // Windows' own shell passes single quotes on, and its editors write a byte order mark.
    let text = text.trim_matches(|each: char| each.is_whitespace() || "'\u{feff}".contains(each));
    if text.is_empty() {
        return Ok(json!({}));
    }
    let fields = serde_json::from_str(text).map_err(Error::NotJson)?;
    Ok(Value::Object(fields))
}

fn keep_picture(home: &Home, (base_64, media_type): (String, String)) -> io::Result<PathBuf> {
    let folder = home.pictures();
    fs::create_dir_all(&folder)?;
    for old in fs::read_dir(&folder)?.flatten() {
        let modified = old.metadata().and_then(|file| file.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > PICTURES_KEPT_FOR)) {
            let _ = fs::remove_file(old.path());
        }
    }
    let extension = format!(".{}", media_type.trim_start_matches("image/"));
    let mut file = tempfile::Builder::new()
        .prefix("")
        .suffix(&extension)
        .tempfile_in(folder)?;
    file.write_all(&STANDARD.decode(base_64).map_err(io::Error::other)?)?;
    Ok(file.keep()?.1)
}

fn list_tools(as_json: bool) -> Result<()> {
    if as_json {
        let described = |tool: &Definition| json!({"name": tool.name, "description": tool.description, "inputSchema": (tool.schema)()});
        return say(&format!(
            "{:#}",
            Value::from_iter(tools::ALL.iter().map(described))
        ));
    }
    for tool in tools::ALL {
        say(&format!("{}: {}", tool.name, tool.description))?;
        list_arguments(&(tool.schema)().into(), 1)?;
    }
    Ok(())
}

fn list_arguments(schema: &Value, depth: usize) -> Result<()> {
    for (name, argument) in schema["properties"].as_object().into_iter().flatten() {
        let takes = argument.get("enum").unwrap_or(&argument["type"]);
        let takes = takes
            .to_string()
            .replace(['"', '[', ']'], "")
            .replace(',', " | ");
        let about = argument["description"].as_str().unwrap_or_default();
        let line = format!("{}{name} ({takes}) {about}", "  ".repeat(depth));
        say(line.trim_end())?;
        list_arguments(&argument["items"], depth + 1)?;
    }
    Ok(())
}
