//! Random operations and requests. They lean toward what is allowed, or a run would build nothing worth reading.

use fastrand::Rng;
use truenorth::{Origin, Policy, ReviewAction, Scope, Status, Visibility};

use super::operations::{ADMIN, CALLERS, COMMON_WORD, Content, EVERYBODY, Name, Operation, PROJECTS, Verb, Year};
use super::reference::{Reference, Request, Role};

const DOCUMENTS: usize = 18;
const YEARS: [Year; 4] = [2001, 2002, 2901, 2902];

type Make = fn(&mut Generator<'_>) -> (Name, Operation);

/// Every kind of operation, with its weight. A run must see each both succeed and fail.
pub const KINDS: &[(&str, usize, Make)] = &[
    ("put", 22, |g| g.put()),
    ("put again", 8, |g| g.put_again()),
    ("delete", 3, |g| {
        let id = g.id();
        (g.writer_of(&id), Operation::Delete { id })
    }),
    ("submit", 7, |g| g.submit(false)),
    ("claim", 6, |g| g.submit(true)),
    ("request review", 5, |g| {
        let (id, project) = (g.id(), g.chance(50).then(|| g.pick(&PROJECTS)));
        (g.writer_of(&id), Operation::RequestReview { project, id })
    }),
    ("promote", 12, |g| g.review(ReviewAction::Promote)),
    ("reject", 3, |g| g.review(ReviewAction::Reject)),
    ("mark stale", 3, |g| g.review(ReviewAction::MarkStale)),
    ("demote", 3, |g| g.review(ReviewAction::Demote)),
    ("remember", 4, |g| g.remember()),
    ("grant", 5, |g| {
        let (owner, reader, scope, standing) = (g.name(), g.name(), g.scope(), g.rng.bool());
        (g.grantor(owner), Operation::Grant { reader, owner, scope, standing })
    }),
    ("revoke", 2, |g| {
        let held = g.rng.choice(&g.state.grants).map(|permit| (permit.reader, permit.owner, permit.scope.clone()));
        let (reader, owner, scope) = held.unwrap_or(("bo", "ana", Scope::Agent));
        (g.grantor(owner), Operation::Revoke { reader, owner, scope })
    }),
    ("create project", 5, |g| (g.name(), Operation::CreateProject(g.pick(&PROJECTS)))),
    ("delete project", 1, |g| g.manage(|_, _, _| Verb::Delete)),
    ("label", 1, |g| g.manage(|_, _, _| Verb::Label)),
    ("policy", 2, |g| g.manage(|g, _, _| Verb::Policy(g.pick(Policy::ALL)))),
    ("inherit", 2, |g| g.manage(|g, _, _| Verb::Inherit(g.chance(60)))),
    ("parent", 7, |g| g.manage(|g, _, _| Verb::Parent(g.chance(90).then(|| g.pick(&PROJECTS))))),
    ("attach", 4, |g| {
        let children = g.state.projects.iter().filter_map(|(child, team)| Some((team.attached, *child, team.parent?)));
        let (_, child, parent) = children.min().unwrap_or((false, g.pick(&PROJECTS), g.pick(&PROJECTS)));
        (g.manager_of(parent), Operation::Manage(parent, Verb::Attach(child)))
    }),
    ("hand over", 2, |g| g.manage(|g, _, _| Verb::HandOver(g.name()))),
    ("add member", 7, |g| g.manage(|g, _, _| Verb::AddMember(g.name()))),
    ("remove member", 3, |g| g.manage(|g, _, _| Verb::RemoveMember(g.name()))),
    ("open to everybody", 2, |g| g.manage(|_, _, _| Verb::AddMember(EVERYBODY))),
    ("close to everybody", 1, |g| g.manage(|_, _, _| Verb::RemoveMember(EVERYBODY))),
    ("leave", 1, |g| g.manage(|_, _, _| Verb::Leave)),
    ("add delegate", 3, |g| g.manage(|g, _, _| Verb::AddDelegate(g.name()))),
    ("remove delegate", 1, |g| g.manage(|g, _, _| Verb::RemoveDelegate(g.name()))),
    ("collect", 9, |g| g.manage(|g, _, who| Verb::Collect(g.ids_for(who)))),
    ("withdraw", 4, |g| g.withdraw()),
    ("declare", 12, |g| g.manage(|g, _, who| Verb::Declare(g.ids_for(who)))),
    ("refute", 4, |g| g.manage(|g, _, who| Verb::Refute(g.ids_for(who)))),
];

pub struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub state: &'a Reference,
}

impl Generator<'_> {
    /// The kind, the caller and the operation.
    pub fn operation(&mut self) -> (&'static str, Name, Operation) {
        let weighted: Vec<_> = KINDS.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.1)).collect();
        let (kind, _, make) = self.pick(&weighted);
        let (who, operation) = make(self);
        (kind, who, operation)
    }

    pub fn request(&mut self, caller: Name) -> Request {
        let grantors = self.state.grants.iter().filter(|permit| permit.reader == caller).map(|permit| permit.owner);
        let owners: Vec<_> = grantors.chain([self.name()]).collect();
        Request {
            scopes: vec![Scope::Workspace(self.key()), Scope::Session(self.key())],
            memory_of: self.chance(70).then(|| self.pick(&owners)),
            gives_reason: self.chance(70),
            as_of: self.chance(50).then(|| self.pick(&[2000, 2001, 2002, 2901, 2902])),
            ..Request::by(caller)
        }
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn name(&mut self) -> Name {
        self.pick(&CALLERS)
    }

    fn key(&mut self) -> String {
        self.pick(&["usual", "usual", "other"]).to_owned()
    }

    fn scope(&mut self) -> Scope {
        let scopes =
            [Scope::Agent, Scope::Agent, Scope::Shared, Scope::Workspace(self.key()), Scope::Session(self.key())];
        self.pick(&scopes)
    }

    fn document_id(&mut self) -> String {
        format!("doc-{}", self.rng.usize(..DOCUMENTS))
    }

    fn id(&mut self) -> String {
        if self.chance(12) && !self.state.memories.is_empty() {
            self.pick(&self.state.memories)
        } else {
            self.document_id()
        }
    }

    fn id_for(&mut self, who: Name) -> String {
        let readable = self.state.readable(&Request::by(who));
        let documents: Vec<_> = readable.into_iter().filter(|id| self.state.documents[id].scope.is_none()).collect();
        if self.chance(85) && !documents.is_empty() { self.pick(&documents) } else { self.id() }
    }

    fn ids_for(&mut self, who: Name) -> Vec<String> {
        (0..self.pick(&[0, 1, 1, 1, 1, 2, 2, 3])).map(|_| self.id_for(who)).collect()
    }

    fn writer_of(&mut self, id: &str) -> Name {
        let anybody = self.name();
        self.state.documents.get(id).filter(|_| self.chance(88)).map_or(anybody, |record| record.owner)
    }

    fn grantor(&mut self, owner: Name) -> Name {
        let anybody = self.name();
        self.pick(&[owner, owner, ADMIN, anybody])
    }

    fn text(&mut self) -> String {
        format!("The {COMMON_WORD} is number {}.", self.rng.u8(..4))
    }

    fn visibility(&mut self) -> Visibility {
        self.pick(&[
            Visibility::Private,
            Visibility::Project,
            Visibility::Project,
            Visibility::Public,
            Visibility::Public,
        ])
    }

    fn put(&mut self) -> (Name, Operation) {
        let id = self.document_id();
        let who = self.writer_of(&id);
        let mut links = |percent| {
            let count = (0..2).filter(|_| self.chance(percent)).count();
            let mut ids: Vec<_> = (0..count).map(|_| self.id_for(who)).collect();
            ids.dedup();
            ids
        };
        let (superseded_by, cites) = (links(14), links(16));
        let origins = [Origin::Source, Origin::Curated, Origin::Generated, Origin::Unknown];
        let statuses = [Status::Draft, Status::Deprecated, Status::Rejected, Status::Superseded, Status::Superseded];
        let content = Content {
            text: self.text(),
            visibility: self.visibility(),
            origin: if self.chance(75) { self.pick(&origins[..2]) } else { self.pick(&origins) },
            status: if self.chance(78) { Status::Current } else { self.pick(&statuses) },
            valid_from: self.chance(20).then(|| self.pick(&YEARS)),
            valid_to: self.chance(15).then(|| self.pick(&YEARS)),
            superseded_by,
            cites,
            is_claim: false,
        };
        (who, Operation::Put { id, content })
    }

    /// The same document, perhaps for another audience or back from deletion.
    fn put_again(&mut self) -> (Name, Operation) {
        let id = self.document_id();
        let Some(record) = self.state.documents.get(&id) else { return self.put() };
        let content = Content { visibility: self.visibility(), ..record.content.clone() };
        (self.writer_of(&id), Operation::Put { id, content })
    }

    fn submit(&mut self, is_claim: bool) -> (Name, Operation) {
        let id = self.document_id();
        let who = self.writer_of(&id);
        let joined = PROJECTS.into_iter().filter(|project| self.state.role(project, who) >= Role::Member);
        let project = self.rng.choice(Vec::from_iter(joined)).filter(|_| self.chance(90)).unwrap_or(PROJECTS[0]);
        let cites = Vec::from_iter(self.chance(if is_claim { 80 } else { 30 }).then(|| self.id_for(who)));
        // A question asserts nothing, so the check, which the reference does not model, lets it through.
        (who, Operation::Submit { project, id, text: self.text().replace('.', "?"), cites, is_claim })
    }

    fn review(&mut self, action: ReviewAction) -> (Name, Operation) {
        let known = (0..DOCUMENTS).map(|number| format!("doc-{number}")).chain(self.state.memories.clone());
        let up = known.filter_map(|id| Some((self.state.documents.get(&id)?.latest().review?, id)));
        let (who, id) = match self.rng.choice(Vec::from_iter(up)).filter(|_| self.chance(90)) {
            Some((review, id)) => (review.project.map_or(ADMIN, |project| self.manager_of(project)), id),
            None => (self.name(), self.id()),
        };
        (who, Operation::Review { id, action })
    }

    fn remember(&mut self) -> (Name, Operation) {
        let supersedes = self.chance(45).then(|| {
            let memory = self.rng.choice(&self.state.memories).cloned();
            memory.filter(|_| self.chance(75)).unwrap_or_else(|| self.id())
        });
        let who = self.writer_of(supersedes.as_deref().unwrap_or_default());
        (who, Operation::Remember { text: self.text(), scope: self.scope(), supersedes })
    }

    fn withdraw(&mut self) -> (Name, Operation) {
        let project = self.pick(&PROJECTS);
        let held = self.state.projects.get(project).and_then(|team| self.rng.choice(&team.collection));
        match held.cloned().filter(|_| self.chance(80)) {
            Some(id) => {
                let callers = [self.writer_of(&id), self.manager_of(project)];
                (self.pick(&callers), Operation::Manage(project, Verb::Withdraw(vec![id])))
            }
            None => self.manage(|g, _, who| Verb::Withdraw(g.ids_for(who))),
        }
    }

    fn manager_of(&mut self, project: Name) -> Name {
        let anybody = self.name();
        match self.state.projects.get(project) {
            Some(team) if self.chance(70) => team.owner,
            Some(team) if self.chance(40) => self.rng.choice(&team.delegates).map_or(anybody, |name| name),
            _ => anybody,
        }
    }

    fn manage(&mut self, verb: fn(&mut Self, Name, Name) -> Verb) -> (Name, Operation) {
        let project = self.pick(&PROJECTS);
        let who = self.manager_of(project);
        (who, Operation::Manage(project, verb(self, project, who)))
    }
}
