//! Review in the reference: what waits, who decides, and which version answers.

use std::collections::BTreeSet;

use truenorth::ErrorKind::{Conflict, Forbidden, NotFound, SupportRequired};
use truenorth::ReviewState::{self, Pending, Promoted, Rejected, Stale};
use truenorth::{Origin, ReviewAction, Scope};

use super::operations::{ADMIN, Content, Name, TODAY, is_agent};
use super::reference::{Record, Reference, Request, Role};
use super::rules::{Ruling, refuse_if};

/// Stands for a project that was deleted, whose name another may take.
const GONE: Name = "gone";

#[derive(Debug, Clone, Copy)]
pub struct Review {
    pub state: ReviewState,
    pub project: Option<Name>,
    /// Whether it is kept from others until it is promoted.
    pub submitted: bool,
    /// Whether its own owner put it up.
    pub consented: bool,
}

impl Record {
    pub fn latest(&self) -> &Self {
        self.edit.as_deref().unwrap_or(self)
    }

    pub fn state(&self) -> Option<ReviewState> {
        self.review.map(|review| review.state)
    }

    fn is_promoted(&self) -> bool {
        matches!(self.state(), Some(Promoted | Stale))
    }

    pub fn is_unpromoted(&self) -> bool {
        (self.content.origin == Origin::Generated || self.review.is_some()) && !self.is_promoted()
    }

    pub fn is_withheld(&self) -> bool {
        self.review.is_some_and(|review| review.submitted) && !self.is_promoted()
    }

    pub fn is_searchable(&self) -> bool {
        !self.is_withheld() && self.state() != Some(Rejected)
    }

    /// The document once `new` is its latest version.
    pub fn revised(self, mut new: Self) -> Self {
        if let Some(old) = self.review.filter(|_| new.review.is_none() && new.content.origin == Origin::Generated) {
            let submitted = old.submitted || self.is_promoted();
            new.review = Some(Review { state: Pending, submitted, consented: true, ..old });
        }
        let waits = new.is_withheld() && !self.deleted && self.is_searchable();
        if waits { Self { edit: Some(Box::new(new)), ..self } } else { new }
    }

    pub fn lose_reviewer(&mut self, project: Name) {
        if let Some(review) = self.review.as_mut().filter(|review| review.project == Some(project)) {
            review.project = Some(GONE);
        }
        self.edit.iter_mut().for_each(|edit| edit.lose_reviewer(project));
    }
}

impl Reference {
    pub fn reviews(&self, who: Name, record: &Record) -> bool {
        let is_reviewer = |project| self.role(project, who) == Role::Owner;
        record.review.is_some_and(|review| review.project.map_or(who == ADMIN, is_reviewer))
    }

    /// The id and text of each version in the caller's queue.
    pub fn queue(&self, request: &Request) -> BTreeSet<(String, String)> {
        let is_listed = |version: &Record| {
            let theirs = version.review.and_then(|review| review.project);
            let is_here = request.project.zip(theirs).is_none_or(|(named, theirs)| named == theirs);
            let is_in_scope = match &version.scope {
                None | Some(Scope::Agent | Scope::Shared) => true,
                Some(keyed) => request.scopes.is_empty() || request.scopes.contains(keyed),
            };
            is_here && is_in_scope && (version.owner == request.caller || self.reviews(request.caller, version))
        };
        let waiting = self.documents.iter().filter(|(_, record)| !record.deleted).filter_map(|(id, record)| {
            let is_open = |version: &&Record| self.may_fetch(request, id, version) && version.state() == Some(Pending);
            let version = [record.latest(), record].into_iter().find(is_open).filter(|version| is_listed(version))?;
            Some((id.clone(), version.content.text.clone()))
        });
        waiting.collect()
    }

    /// Whether submitting `old` again, for `review`, would add nothing.
    pub fn is_up(&self, old: &Record, review: Review) -> bool {
        old.review.is_some_and(|old| old.project == review.project && matches!(old.state, Pending | Promoted))
            && old.pins.iter().all(|(cited, text)| self.still_says(cited, text))
    }

    pub fn submit(&mut self, who: Name, project: Name, id: &str, content: Content) -> Ruling {
        self.require(who, project, Role::Member)?;
        let promoted = self.find(who, id).ok().filter(|held| held.owner == who && held.is_promoted());
        let promoted_in = promoted.and_then(|held| held.review?.project);
        refuse_if(promoted_in.is_some_and(|other| other != project && other != GONE), Conflict)?;
        let review = Review { state: Pending, project: Some(project), submitted: true, consented: true };
        self.put(who, id, content, Some(review))
    }

    pub fn request_review(&mut self, who: Name, project: Option<Name>, id: &str) -> Ruling {
        project.map_or(Ok(()), |project| self.require(who, project, Role::Member))?;
        let record = self.find(who, id)?;
        let project = project.filter(|_| record.scope.is_none());
        let (team, is_own) = (project.map(|project| &self.projects[project]), record.owner == who);
        let oversees =
            who == ADMIN || team.is_some_and(|team| team.owner == who && team.members.contains(record.owner));
        refuse_if(!is_own && !oversees, Forbidden)?;
        if record.state() == Some(Pending) {
            return Ok(());
        }
        refuse_if(record.review.is_some() || record.content.origin != Origin::Generated, Conflict)?;
        team.map_or(Ok(()), |team| self.collect(who, &mut team.clone(), id))?;
        self.documents.get_mut(id).unwrap().review =
            Some(Review { state: Pending, project, submitted: false, consented: is_own });
        Ok(())
    }

    pub fn review(&mut self, who: Name, id: &str, action: ReviewAction) -> Ruling {
        let mut held = self.documents.get(id).filter(|held| !held.deleted).ok_or(NotFound)?.clone();
        let edit = held.edit.as_deref().filter(|edit| edit.owner == who || self.reviews(who, edit));
        if edit.is_none() {
            self.find(who, id)?;
        }
        let edit = edit.filter(|edit| {
            action == ReviewAction::Reject || (action == ReviewAction::Promote && edit.state() == Some(Pending))
        });
        let (means_edit, version) = (edit.is_some(), edit.unwrap_or(&held));
        refuse_if(is_agent(who), Forbidden)?;
        let mut review = version.review.ok_or(Conflict)?;
        refuse_if(!self.reviews(who, version) && (version.scope.is_none() || version.owner != who), Forbidden)?;
        review.state = match (action, review.state) {
            (ReviewAction::Promote, Pending | Stale) => Promoted,
            (ReviewAction::Reject, Pending | Promoted | Stale) => Rejected,
            (ReviewAction::MarkStale, Promoted) => Stale,
            (ReviewAction::Demote, Promoted | Stale) => Pending,
            _ => return Err(Conflict),
        };
        if review.state == Promoted {
            self.admit(who, id, version, review.consented || held.edit.is_some())?;
        }
        held.edit
            .as_deref_mut()
            .filter(|_| means_edit)
            .map_or(&mut held.review, |edit| &mut edit.review)
            .replace(review);
        let is_vacant = !means_edit && !held.is_searchable();
        let answering = held.edit.take_if(|edit| edit.is_promoted() || (is_vacant && edit.state() == Some(Pending)));
        self.documents.insert(id.to_owned(), answering.map_or(held, |edit| *edit));
        self.refuse_cycles(id)
    }

    /// A promoted version joins the collection, and a claim needs its evidence.
    fn admit(&mut self, who: Name, id: &str, version: &Record, consented: bool) -> Ruling {
        let Review { project, submitted, .. } = version.review.unwrap();
        let falsehoods = self.falsehoods(project);
        let is_unsupported = version.pins.is_empty()
            || self.evidence_changed(version, TODAY)
            || version.pins.keys().any(|cited| falsehoods.contains(cited));
        refuse_if(version.content.is_claim && submitted && is_unsupported, SupportRequired)?;
        let Some(project) = project else { return Ok(()) };
        let mut team = self.projects[project].clone();
        if consented {
            team.collection.insert(id.to_owned());
            team.borrowed.remove(id);
        } else {
            self.collect(who, &mut team, id)?;
        }
        self.projects.insert(project, team);
        Ok(())
    }
}
