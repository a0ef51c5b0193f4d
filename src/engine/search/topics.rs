use super::{
    Run,
    rank::{Ranked, sort},
};
#[derive(Default)]
pub struct Topics {}
impl Run<'_> {
    pub(super) fn lift(&self, mut declared: Vec<Ranked>, rest: Vec<Ranked>) -> crate::Result<Vec<Ranked>> {
        declared.extend(rest);
        sort(&mut declared);
        Ok(declared)
    }
}
