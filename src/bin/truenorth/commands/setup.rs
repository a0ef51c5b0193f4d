//! `setup`: edits an agent client's configuration in the repository, and keeps all else in it.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::{Map, Value, json};
use truenorth::{Error, Result, decode_text};

use crate::input::invalid;
use crate::output::Exit;
use crate::render::style::{PLACE, block, paint};
use crate::session::Session;

const NAME: &str = "truenorth";

#[derive(Clone, Copy, Debug, ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum HookEvent {
    SessionStart,
    SubagentStart,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Client {
    ClaudeCode,
    Codex,
    Cursor,
}

#[derive(Args)]
pub struct SetupArgs {
    /// The client
    client: Client,
    /// Show what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// How a client starts truenorth: the program, and the flags before the command.
struct Launch {
    program: String,
    flags: Vec<String>,
}

#[derive(Serialize)]
struct Edit {
    path: &'static str,
    changed: bool,
    /// Only in a dry run, since it holds the user's other settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

type Editor = fn(&str, &Launch) -> Result<String>;

impl SetupArgs {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let root = match session.named_store() {
            Some(_) => std::env::current_dir()?,
            None => session.folder()?.root().to_owned(),
        };
        let launch = self.launch(session)?;
        let files: &[(&str, Editor)] = match self.client {
            Client::ClaudeCode => &[
                (".mcp.json", json_server),
                (".claude/settings.json", |text, launch| {
                    hooks(text, launch, &[HookEvent::SessionStart, HookEvent::SubagentStart])
                }),
            ],
            Client::Codex => &[
                (".codex/config.toml", toml_server),
                (".codex/hooks.json", |text, launch| hooks(text, launch, &[HookEvent::SessionStart])),
            ],
            Client::Cursor => &[(".cursor/mcp.json", json_server)],
        };
        // Every file is worked out before any is written.
        let plan = |(path, editor): &(&'static str, Editor)| {
            let text = edited(&root.join(path), *editor, &launch)
                .map_err(|error| error.at(format_args!("{path} was left as it is, and nothing was set up")))?;
            Ok(Edit { path, changed: text.is_some(), text })
        };
        let mut edits = files.iter().map(plan).collect::<Result<Vec<_>>>()?;
        for edit in edits.iter_mut().filter(|_| !self.dry_run) {
            edit.text.take().map_or(Ok(()), |text| {
                replace(&root.join(edit.path), &text).map_err(|error| Error::from(error).at(edit.path))
            })?;
        }
        let line = |edit: &Edit| match (&edit.text, edit.changed) {
            (Some(text), _) => format!("would write {}:\n{}\n", paint(PLACE, edit.path), block(text)),
            (None, true) => format!("wrote {}\n", paint(PLACE, edit.path)),
            (None, false) => format!("{} is already set up\n", paint(PLACE, edit.path)),
        };
        let reply =
            json!({ "changed": edits.iter().any(|edit| edit.changed), "dry_run": self.dry_run, "files": edits });
        session.output.reply(&reply, |_| edits.iter().map(line).collect())
    }

    fn launch(&self, session: &Session) -> Result<Launch> {
        let file = format!("{NAME}{}", std::env::consts::EXE_SUFFIX);
        let is_on_path = std::env::var_os("PATH")
            .is_some_and(|paths| std::env::split_paths(&paths).any(|folder| folder.join(&file).is_file()));
        let program = if is_on_path { NAME.to_owned() } else { std::env::current_exe()?.display().to_string() };
        if !is_on_path {
            session.output.warn(
                "truenorth is not on PATH, so its full path is used; install it and run setup again before you commit",
            );
        }
        let client = self.client.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        let mut flags = vec!["--agent".to_owned(), session.agent_name()?.unwrap_or(client)];
        match session.named_store() {
            Some(store) => flags.extend(["--store".to_owned(), std::path::absolute(store)?.display().to_string()]),
            // Cursor does not start a server in the workspace.
            None if self.client == Client::Cursor => flags.extend(["-C", "${workspaceFolder}"].map(str::to_owned)),
            None => {}
        }
        if let Some(named) = session.named_project() {
            // A URL could hold credentials, so it is written as the id that it names.
            let id = if named.contains(['/', ':']) { session.project()?.id().to_owned() } else { named.to_owned() };
            flags.extend(["--project".to_owned(), id]);
        }
        Ok(Launch { program, flags })
    }
}

/// The file's new text, or `None` if it needs no change.
fn edited(path: &Path, editor: Editor, launch: &Launch) -> Result<Option<String>> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        read => read?,
    };
    let old = decode_text(&bytes).ok_or_else(|| invalid("it is not a text file"))?;
    let new = Some(editor(&old, launch)?).filter(|new| *new != old);
    Ok(new.map(|new| if bytes.contains(&b'\r') { new.replace('\n', "\r\n") } else { new }))
}

/// Whole or not at all, through a link if it is one, and with the permissions that it had.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let Ok(path) = path.canonicalize() else {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        return std::fs::write(path, text);
    };
    let mut file = tempfile::NamedTempFile::new_in(path.parent().map_or_else(PathBuf::new, Path::to_owned))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(std::fs::metadata(&path)?.permissions())?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

fn edit_json(text: &str, edit: impl FnOnce(&mut Value) -> Result<()>) -> Result<String> {
    let old: Value = serde_json::from_str(if text.trim().is_empty() { "{}" } else { text })
        .map_err(|error| invalid(format!("it is not plain JSON ({error}); correct it, then run setup again")))?;
    let mut new = old.clone();
    edit(&mut new)?;
    if new == old {
        return Ok(text.to_owned());
    }
    let indent = text
        .lines()
        .map(|line| &line[..line.len() - line.trim_start().len()])
        .find(|indent| !indent.is_empty())
        .unwrap_or("  ");
    let mut out = serde_json::Serializer::with_formatter(
        Vec::new(),
        serde_json::ser::PrettyFormatter::with_indent(indent.as_bytes()),
    );
    new.serialize(&mut out).map_err(std::io::Error::other)?;
    Ok(String::from_utf8_lossy(&out.into_inner()).into_owned() + "\n")
}

fn object<'a>(value: &'a mut Value, name: &str) -> Result<&'a mut Map<String, Value>> {
    value
        .as_object_mut()
        .ok_or_else(|| invalid(format!("{name} is not a JSON object; correct it, then run setup again")))
}

fn member<'a>(parent: &'a mut Map<String, Value>, key: &str) -> Result<&'a mut Map<String, Value>> {
    object(parent.entry(key).or_insert_with(|| json!({})), &format!("`{key}`"))
}

fn json_server(text: &str, launch: &Launch) -> Result<String> {
    edit_json(text, |root| {
        let server = member(member(object(root, "it")?, "mcpServers")?, NAME)?;
        server.insert("command".to_owned(), json!(launch.program));
        server.insert("args".to_owned(), launch.flags.iter().map(String::as_str).chain(["mcp"]).collect());
        Ok(())
    })
}

fn toml_server(text: &str, launch: &Launch) -> Result<String> {
    use toml_edit::{DocumentMut, Item, Table, value};
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error| invalid(format!("it is not valid TOML; correct it, then run setup again\n{error}")))?;
    let no_table = |key| invalid(format!("`{key}` is not a table; correct it, then run setup again"));
    let mut implied = Table::new();
    implied.set_implicit(true);
    let servers = document.entry("mcp_servers").or_insert(Item::Table(implied));
    let empty = if servers.is_inline_table() { value(toml_edit::InlineTable::new()) } else { toml_edit::table() };
    let server = servers.as_table_like_mut().ok_or_else(|| no_table("mcp_servers"))?.entry(NAME).or_insert(empty);
    let server = server.as_table_like_mut().ok_or_else(|| no_table("mcp_servers.truenorth"))?;
    let arguments = || launch.flags.iter().map(String::as_str).chain(["mcp"]);
    let has_arguments = server
        .get("args")
        .and_then(Item::as_array)
        .is_some_and(|held| held.iter().map(|word| word.as_str()).eq(arguments().map(Some)));
    if has_arguments && server.get("command").and_then(Item::as_str) == Some(&launch.program) {
        return Ok(text.to_owned());
    }
    server.insert("command", value(&launch.program));
    server.insert("args", value(arguments().collect::<toml_edit::Array>()));
    Ok(document.to_string())
}

fn hooks(text: &str, launch: &Launch, events: &[HookEvent]) -> Result<String> {
    edit_json(text, |root| {
        let hooks = member(object(root, "it")?, "hooks")?;
        for event in events.iter().map(|event| format!("{event:?}")) {
            let words = [&launch.program]
                .into_iter()
                .chain(&launch.flags)
                .map(String::as_str)
                .chain(["wakeup", "--hook", &event]);
            let command = shlex::try_join(words).map_err(|error| invalid(error.to_string()))?;
            let groups = hooks.entry(&event).or_insert_with(|| json!([])).as_array_mut();
            let groups = groups
                .ok_or_else(|| invalid(format!("`hooks.{event}` is not a list; correct it, then run setup again")))?;
            let commands = groups
                .iter_mut()
                .filter_map(|group| group.get_mut("hooks")?.as_array_mut())
                .flatten()
                .filter_map(|hook| hook.get_mut("command"));
            let marker = format!(" wakeup --hook {event}");
            // Another program's hook may take the same words.
            let is_ours = |held: &str| {
                held.split_once(&marker).is_some_and(|(start, _)| start.contains(NAME) || command.starts_with(start))
            };
            match commands.into_iter().find(|held| held.as_str().is_some_and(is_ours)) {
                // What the user has added after it, such as a budget, stays.
                Some(ours) => {
                    *ours = json!(
                        command + ours.as_str().and_then(|held| held.split_once(&marker)).map_or("", |(_, rest)| rest)
                    )
                }
                None => groups.push(json!({ "hooks": [{ "type": "command", "command": command }] })),
            }
        }
        Ok(())
    })
}
