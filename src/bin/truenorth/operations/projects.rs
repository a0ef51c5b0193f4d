//! Projects: their settings, members, collections, briefs and refuted lists.

use schemars::JsonSchema;
use serde::Serialize;
use truenorth::{Batch, ProjectInfo, Result};

use super::arguments::Type::{Number, RequiredText, RequiredTexts, Switch, Text, Texts};
use super::arguments::{Arguments, Parameter};
use super::call::{Call, PROJECT};
use super::operation::Effect::{Reads, Sets};
use super::operation::{Operation, Route};
use crate::requests::{Changed, Deleted, Reconfigure, Reconfigured, RemoveMember, Settings};

pub static ALL: &[&dyn Route] = &[
    &CREATE,
    &SET,
    &SHOW,
    &LIST,
    &ATTACH,
    &DELETE,
    &DECLARE,
    &REFUTE,
    &COLLECT,
    &WITHDRAW,
    &ADD_MEMBER,
    &REMOVE_MEMBER,
    &ADD_DELEGATE,
    &REMOVE_DELEGATE,
];

const REPOS: Parameter = ("repos", Texts, "Repository URLs to add, by which calls can name it.");
const PARENT: Parameter = ("parent", Text, "A parent, whose owner or delegate then attaches it.");
const POLICY: Parameter = ("policy", Text, "prioritize: the brief ranks up. restrict: only the brief answers.");
const LABEL: Parameter = ("label", Text, "Its name for people.");
const INHERIT: Parameter = ("inherit", Switch, "Whether it takes its ancestors' briefs.");
const STRENGTH: Parameter = ("strength", Number, "What a declared hit's score is multiplied by, from 1 to 100.");
const IDS: Parameter = ("ids", RequiredTexts, "The documents' ids.");
const NAME: Parameter = ("name", RequiredText, "A person's or an agent's name.");

fn settings(arguments: &Arguments) -> Settings {
    Settings {
        repo: arguments.texts("repos"),
        parent: arguments.text("parent"),
        policy: arguments.text("policy"),
        label: arguments.text("label"),
        inherit: arguments.choice("inherit"),
        strength: arguments.number("strength").map(|strength| strength as f32),
    }
}

/// Runs one change on the call's project.
fn change(call: &Call<'_>, write: fn(&mut Batch<'_>, &str, &Arguments) -> Result<bool>) -> Result<Changed> {
    let project = call.project_name()?;
    Ok(Changed { changed: call.who.batch(|batch| write(batch, &project, &call.arguments))? })
}

static CREATE: Operation<ProjectInfo> = Operation::new(
    "project/create",
    Sets,
    "Makes a project that you own.",
    &[("id", RequiredText, "Its id."), REPOS, PARENT, POLICY, LABEL, INHERIT, STRENGTH],
    |Call { who, arguments, .. }| settings(arguments).create(who, &arguments.required("id")),
);

static SET: Operation<Reconfigured> = Operation::new(
    "project/set",
    Sets,
    "Changes the project's settings.",
    &[
        REPOS,
        PARENT,
        POLICY,
        LABEL,
        INHERIT,
        STRENGTH,
        ("owner", Text, "Hand it to this member."),
        ("remove_repos", Texts, "Repository URLs to remove."),
        ("no_parent", Switch, "Leave its parent."),
        PROJECT,
    ],
    |call @ Call { who, arguments, .. }| {
        Reconfigure {
            settings: settings(arguments),
            owner: arguments.text("owner"),
            remove_repo: arguments.texts("remove_repos"),
            no_parent: arguments.switch("no_parent"),
        }
        .apply(who, &call.project_name()?)
    },
);

static SHOW: Operation<ProjectInfo> =
    Operation::new("project/show", Reads, "Shows the project.", &[PROJECT], |call| call.project()?.info());

#[derive(Serialize, JsonSchema)]
struct Projects {
    projects: Vec<ProjectInfo>,
}

static LIST: Operation<Projects> =
    Operation::new("project/list", Reads, "Lists the projects that you are in.", &[], |call| {
        Ok(Projects { projects: call.who.projects()? })
    });

static ATTACH: Operation<Changed> = Operation::new(
    "project/attach",
    Sets,
    "Accepts a project that has named this one as its parent.",
    &[("child", RequiredText, "The sub-project's id."), PROJECT],
    |call| change(call, |batch, project, arguments| batch.attach(project, &arguments.required("child"))),
);

static DELETE: Operation<Deleted> = Operation::new(
    "project/delete",
    Sets,
    "Removes a project. Its documents stay.",
    &[("project", RequiredText, "Its id or repository URL.")],
    |call| {
        let project = call.project()?;
        project.batch(|batch| batch.delete_project(project.id()))?;
        Ok(Deleted { deleted: project.id().to_owned(), purged: false })
    },
);

static DECLARE: Operation<Changed> = Operation::new(
    "brief/set",
    Sets,
    "Replaces the set of documents that the project answers from. An empty list clears it.",
    &[IDS, PROJECT],
    |call| change(call, |batch, project, arguments| batch.declare(project, arguments.texts("ids"))),
);

static REFUTE: Operation<Changed> = Operation::new(
    "refuted/set",
    Sets,
    "Replaces the set of documents that list false claims. An empty list clears it.",
    &[IDS, PROJECT],
    |call| change(call, |batch, project, arguments| batch.refute(project, arguments.texts("ids"))),
);

static COLLECT: Operation<Changed> = Operation::new(
    "collection/add",
    Sets,
    "Lets the project's members read documents that are yours, or open to everybody.",
    &[IDS, PROJECT],
    |call| change(call, |batch, project, arguments| batch.collect(project, arguments.texts("ids"))),
);

static WITHDRAW: Operation<Changed> = Operation::new(
    "collection/remove",
    Sets,
    "Takes documents out of the collection, as the project's owner or as theirs.",
    &[IDS, PROJECT],
    |call| change(call, |batch, project, arguments| batch.withdraw(project, arguments.texts("ids"))),
);

static ADD_MEMBER: Operation<Changed> = Operation::new(
    "member/add",
    Sets,
    "Adds a member. Only admin may add `*`, which is everybody.",
    &[NAME, PROJECT],
    |call| change(call, |batch, project, arguments| batch.add_member(project, &arguments.required("name"))),
);

static REMOVE_MEMBER: Operation<Changed> = Operation::new(
    "member/remove",
    Sets,
    "Removes a member, or yourself.",
    &[NAME, ("to", Text, "If you own the project, the member that it passes to: admin by default."), PROJECT],
    |call| {
        change(call, |batch, project, arguments| {
            RemoveMember { name: arguments.required("name"), to: arguments.text("to") }.apply(batch, project)
        })
    },
);

static ADD_DELEGATE: Operation<Changed> = Operation::new(
    "delegate/add",
    Sets,
    "Appoints a delegate, who can manage the project's members, sub-projects and label.",
    &[NAME, PROJECT],
    |call| change(call, |batch, project, arguments| batch.add_delegate(project, &arguments.required("name"))),
);

static REMOVE_DELEGATE: Operation<Changed> =
    Operation::new("delegate/remove", Sets, "Makes a delegate a plain member again.", &[NAME, PROJECT], |call| {
        change(call, |batch, project, arguments| batch.remove_delegate(project, &arguments.required("name")))
    });
