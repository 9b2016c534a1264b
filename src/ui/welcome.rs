//! How to connect an agent. Its messages are text to copy.

use iced::widget::{column, container, row};
use iced::{Center, Element, padding};

use super::style::{self, MUTED};
use super::theme::TITLE;
use super::widgets::{Icon, code, group, icon_button, prose, reading_column, strong};

pub fn view(stop_key: &str) -> Element<'static, String> {
    let program = std::env::current_exe().map_or_else(|_| "errand".into(), |program| program.display().to_string());
    let quoted = if program.contains(' ') { format!("\"{program}\"") } else { program.clone() };
    let ways = [
        ("Claude Code", format!("claude mcp add --scope user errand -- {quoted} mcp")),
        ("Codex", format!("codex mcp add errand -- {quoted} mcp")),
        (
            "Any other MCP client",
            serde_json::json!({"mcpServers": {"errand": {"command": program, "args": ["mcp"]}}}).to_string(),
        ),
    ];
    let way = |(agent, command): (&'static str, String)| {
        column![
            prose(agent),
            row![code(command.clone()), icon_button(Icon::Copy, "Copy", command)].spacing(8).align_y(Center)
        ]
        .spacing(6)
        .into()
    };
    let promise = format!(
        "Errand gives it a real browser and, if you allow it, this computer. You watch every step here, take over to log in or pay, \
         and stop it all with {stop_key}."
    );
    let words = column![strong("Connect an agent").size(TITLE), prose(promise).style(style::toned(MUTED))].spacing(8);
    reading_column(container(column![words, group("", ways.map(way))].spacing(24)).padding(padding::top(32))).into()
}
