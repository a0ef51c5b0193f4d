//! Keeping and dropping tokens.

use super::batch::Batch;
use crate::model::record::{Digest, Token};
use crate::model::{CallerKind, Error, Result, Timestamp, names};

impl Batch<'_> {
    /// Files a token for `name`, which fixes that name's kind.
    pub(in crate::engine) fn keep_token(
        &mut self,
        digest: Digest,
        name: &str,
        kind: CallerKind,
        expires: Option<Timestamp>,
    ) -> Result<Token> {
        names::check_name("a token's name", name)?;
        if let Some(expires) = expires.filter(|expires| *expires <= self.now) {
            return Err(Error::invalid(format!("the token would have expired at {expires}; give a later time")));
        }
        let holder = self.enrol(name, Some(kind))?;
        if let Some(fixed) = holder.kind.filter(|fixed| *fixed != kind) {
            return Err(Error::conflict(format!(
                "the kind of `{name}` is {fixed} in this store; ask for a token of that kind, or use another name"
            )));
        }
        let token = Token { holder: holder.key, created: self.now, expires };
        self.tables.tokens.put(&mut self.txn, &digest, &token).map(|()| token)
    }

    /// Drops those of `name`'s tokens that are `meant`, and returns how many that was.
    pub(in crate::engine) fn drop_tokens(&mut self, name: &str, meant: impl Fn(Digest) -> bool) -> Result<usize> {
        let holder = self.known(name)?;
        let mut tokens = self.tables.tokens.iter(&self.txn)?.collect::<Result<Vec<_>>>()?;
        tokens.retain(|(digest, token)| Some(token.holder) == holder && meant(*digest));
        for (digest, _) in &tokens {
            self.tables.tokens.delete(&mut self.txn, digest)?;
        }
        Ok(tokens.len())
    }
}
