//! From the global flags to a store, a caller and a project.

use std::path::PathBuf;

use clap::Args;
use truenorth::{Caller, CallerKind, Error, ErrorKind, Project, Result, Store};

use crate::input::invalid;
use crate::output::Output;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR")]
    directory: Option<PathBuf>,
    /// The store to use [env: TRUENORTH_STORE]
    #[arg(long, global = true, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Act as this person [env: TRUENORTH_AS] [default: admin]
    #[arg(long = "as", global = true, value_name = "PERSON")]
    person: Option<String>,
    /// Act as this agent [env: TRUENORTH_AGENT]
    #[arg(long, global = true, value_name = "NAME", conflicts_with = "person")]
    agent: Option<String>,
    /// The project, by id or repository URL [env: TRUENORTH_PROJECT]
    #[arg(long, global = true, value_name = "ID|URL")]
    project: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

/// What a read may name besides its project.
#[derive(Args, Default)]
pub struct Lens {
    /// Judge validity and succession as of this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<String>,
    /// Also see your memory in this workspace
    #[arg(long, value_name = "KEY")]
    pub workspace: Option<String>,
    /// Also see your memory in this session
    #[arg(long, value_name = "KEY")]
    pub session: Option<String>,
    /// Also see this owner's memory, which takes their grant and --reason
    #[arg(long, value_name = "OWNER")]
    pub from: Option<String>,
    /// Why you need it; the owner can read this
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
}

impl Lens {
    pub fn apply(self, mut caller: Caller) -> Result<Caller> {
        if let Some(time) = self.as_of {
            caller = caller.as_of(time.parse()?);
        }
        if let Some(key) = self.workspace {
            caller = caller.in_workspace(key);
        }
        if let Some(key) = self.session {
            caller = caller.in_session(key);
        }
        Ok(match self.from {
            Some(owner) => caller.with_memory_of(owner, self.reason.unwrap_or_default()),
            None => caller,
        })
    }
}

/// Whether a command may make the store that `--store` names.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Read,
    Write,
}

pub struct Session {
    store: Option<PathBuf>,
    caller: Option<(String, CallerKind)>,
    project: Option<String>,
    pub output: Output,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Session {
    pub fn new(globals: Globals, output: Output) -> Result<Self> {
        if let Some(directory) = &globals.directory {
            std::env::set_current_dir(directory).map_err(|error| {
                let kind =
                    if error.kind() == std::io::ErrorKind::NotFound { ErrorKind::NotFound } else { ErrorKind::Io };
                Error::new(kind, format!("cannot work in {}: {error}", directory.display()))
            })?;
        }
        // A flag outranks either variable.
        let named = match (globals.person, globals.agent) {
            (None, None) => (variable("TRUENORTH_AS"), variable("TRUENORTH_AGENT")),
            flags => flags,
        };
        let caller = match named {
            (Some(_), Some(_)) => {
                return Err(invalid(
                    "both a person and an agent are named; give --as or --agent, or set one of TRUENORTH_AS and TRUENORTH_AGENT",
                ));
            }
            (person, agent) => {
                person.map(|name| (name, CallerKind::Person)).or(agent.map(|name| (name, CallerKind::Agent)))
            }
        };
        let store = globals
            .store
            .or_else(|| std::env::var_os("TRUENORTH_STORE").filter(|path| !path.is_empty()).map(PathBuf::from));
        Ok(Self { store, caller, project: globals.project.or_else(|| variable("TRUENORTH_PROJECT")), output })
    }

    pub fn store(&self, need: Need) -> Result<Store> {
        match &self.store {
            Some(path) if need == Need::Write => Store::open(path),
            Some(path) => Store::open_existing(path),
            None => Err(Error::new(ErrorKind::NotFound, "no store is named; give --store DIR")),
        }
    }

    /// The caller, under no project.
    pub fn plain_caller(&self, need: Need) -> Result<Caller> {
        let store = self.store(need)?;
        self.caller.as_ref().map_or_else(|| Ok(store.admin()), |(name, kind)| store.caller(name, *kind))
    }

    /// The caller, under the project if there is one.
    pub fn caller(&self, need: Need) -> Result<Caller> {
        let caller = self.plain_caller(need)?;
        self.project.as_ref().map_or(Ok(caller.clone()), |project| caller.project(project).map(Caller::from))
    }

    pub fn project_name(&self) -> Result<String> {
        self.project.clone().ok_or_else(|| invalid("this command works on a project; name one with --project"))
    }

    pub fn project(&self) -> Result<Project> {
        self.plain_caller(Need::Read)?.project(&self.project_name()?)
    }
}
