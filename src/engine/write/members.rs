//! Who is in a project, and in which role.

use super::batch::Batch;
use crate::model::record::{ADMIN_KEY, ActorKey, EVERYBODY_KEY, Project};
use crate::model::{CallerKind, Error, Result, names};
use crate::policy::roles::{self, Role};

impl Batch<'_> {
    /// Adds a member to `project`, as its owner or a delegate. Only `admin` may add `*`, which means everybody.
    /// Returns whether anything changed, as do the other methods on members.
    pub fn add_member(&mut self, project: &str, name: &str) -> Result<bool> {
        self.guard(|batch| {
            let mut project = batch.managed(project, Role::Delegate, "add members")?;
            project.members.insert(match name {
                names::EVERYBODY if batch.actor == ADMIN_KEY => EVERYBODY_KEY,
                names::EVERYBODY => return Err(Error::forbidden("only `admin` can open a project to everybody (`*`)")),
                name => batch.named(name)?,
            });
            batch.store_project(project.key, Some(&project))
        })
    }

    /// Removes a member, as the owner or a delegate. Anybody can remove themselves. If the owner does, the project
    /// passes to `admin`: to leave it to somebody else, first [hand it over](crate::ProjectSettings::owner).
    pub fn remove_member(&mut self, project: &str, name: &str) -> Result<bool> {
        self.guard(|batch| {
            let member = batch.known(name)?;
            let needed = if member == Some(batch.actor) { Role::Member } else { Role::Delegate };
            let mut project = batch.managed(project, needed, "remove members")?;
            let Some(member) = member else { return Ok(false) };
            let id = &project.id;
            if member == project.owner {
                if member != batch.actor {
                    return Err(Error::forbidden(format!(
                        "only the owner of project `{id}` can remove themselves from it"
                    )));
                }
                if member == ADMIN_KEY {
                    return Err(Error::conflict(format!(
                        "project `{id}` would have no owner; hand it to a member first"
                    )));
                }
                make_owner(&mut project, ADMIN_KEY);
            } else if member != batch.actor && project.delegates.contains(&member) {
                batch.acting(id, Role::Owner, "remove a delegate")?;
            }
            project.members.remove(&member);
            project.delegates.remove(&member);
            batch.store_project(project.key, Some(&project))
        })
    }

    /// Appoints a delegate, as the owner. A delegate is a member who can add and remove members, attach sub-projects
    /// and change the label.
    pub fn add_delegate(&mut self, project: &str, name: &str) -> Result<bool> {
        self.guard(|batch| {
            let mut project = batch.managed(project, Role::Owner, "appoint delegates")?;
            let delegate = batch.named(name)?;
            if delegate != project.owner {
                project.members.insert(delegate);
                project.delegates.insert(delegate);
            }
            batch.store_project(project.key, Some(&project))
        })
    }

    /// Makes a delegate a plain member again, as the owner or as that delegate.
    pub fn remove_delegate(&mut self, project: &str, name: &str) -> Result<bool> {
        self.guard(|batch| {
            let delegate = batch.known(name)?;
            let needed = if delegate == Some(batch.actor) { Role::Member } else { Role::Owner };
            let mut project = batch.managed(project, needed, "remove delegates")?;
            project.delegates.retain(|held| Some(*held) != delegate);
            batch.store_project(project.key, Some(&project))
        })
    }

    pub(super) fn hand_over(&mut self, project: &mut Project, name: &str) -> Result<()> {
        names::check_name("the new owner's name", name)?;
        let heir = self.enrol(name, Some(CallerKind::Person))?;
        if heir.kind != Some(CallerKind::Person) {
            return Err(Error::invalid(format!("`{name}` is an agent, and only a person can own a project")));
        }
        if roles::role(project, Some(heir.key)).is_none() {
            return Err(Error::invalid(format!("`{name}` is not a member of `{}`; add them first", project.id)));
        }
        make_owner(project, heir.key);
        Ok(())
    }

    /// The key of somebody who may not have written yet.
    pub(super) fn named(&mut self, name: &str) -> Result<ActorKey> {
        names::check_name("a name", name)?;
        Ok(self.enrol(name, None)?.key)
    }

    pub(super) fn known(&self, name: &str) -> Result<Option<ActorKey>> {
        if name != names::EVERYBODY {
            names::check_name("a name", name)?;
        }
        Ok(self.tables.actors.get(&self.txn, &name.to_owned())?.map(|actor| actor.key))
    }
}

fn make_owner(project: &mut Project, heir: ActorKey) {
    project.owner = heir;
    project.members.insert(heir);
    project.delegates.remove(&heir);
}
