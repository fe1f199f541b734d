//! The manual's links lead somewhere.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let (mut anchors, mut is_heading) = (Vec::new(), false);
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => {
                is_heading = true;
                anchors.push(String::new());
            }
            Event::End(TagEnd::Heading(_)) => is_heading = false,
            Event::Text(words) | Event::Code(words) if is_heading => {
                let words = words.to_lowercase().replace(' ', "-");
                let kept = words
                    .chars()
                    .filter(|it| it.is_alphanumeric() || "-_".contains(*it));
                anchors.last_mut().unwrap().extend(kept);
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn every_link_has_its_file_and_its_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = walkdir::WalkDir::new(root.join("docs")).into_iter();
    let mut pages: Vec<PathBuf> = files.map(|it| it.unwrap().into_path()).collect();
    pages.retain(|path| path.extension().is_some_and(|it| it == "md"));
    pages.push(root.join("README.md"));
    let mut broken = Vec::new();
    for page in &pages {
        for event in Parser::new(&read_to_string(page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_anchor = || {
                anchors(&read_to_string(&target).unwrap())
                    .iter()
                    .any(|it| it == anchor)
            };
            if !(file.contains("://") || target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(pages.len() > 10 && broken.is_empty(), "{broken:#?}");
}
