//! An item whose name fits a site's layout.

use regex_lite::Captures;

use crate::course::class::item::Item;
use crate::course::class::upload::Upload;

pub struct Named<'a> {
    /// Its place in its folder.
    pub position: usize,
    pub item: &'a Item,
    pub parts: Captures<'a>,
    /// What the name says. There is none once the item has turned out not to be the site's.
    pub upload: Option<Upload>,
}

impl<'a> Named<'a> {
    /// The text of one of the layout's groups.
    pub fn part(&self, name: &str) -> Option<&'a str> {
        Some(self.parts.name(name)?.as_str())
    }
}
