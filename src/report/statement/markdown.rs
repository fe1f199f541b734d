//! Markdown as loose HTML.

use pulldown_cmark::{Event, Options, Parser, Tag, html::push_html};

use super::{math, safe};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES);

pub fn html(markdown: &str) -> String {
    let marked = with_marks(markdown);
    let events = Parser::new_ext(&marked, OPTIONS).map(|mut event| match &mut event {
        // In prose, `<name>` is far more often a blank to fill in than a tag.
        Event::InlineHtml(tag) if !safe::knows(&name_of(tag)) => Event::Text(tag.clone()),
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            *dest_url = math::restored(dest_url).into();
            event
        }
        _ => event,
    });
    let mut html = String::new();
    push_html(&mut html, events);
    html
}

/// Formulas are found first, since Markdown would read their backslashes, stars and bars.
fn with_marks(markdown: &str) -> String {
    let (mut marked, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        let is_code = matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
        if is_code && range.start >= copied {
            marked += &math::marked(&markdown[copied..range.start]);
            copied = range.end;
            marked += &markdown[range];
        }
    }
    marked + &math::marked(&markdown[copied..])
}

fn name_of(tag: &str) -> String {
    let name = tag.trim_start_matches(['<', '/']).chars();
    String::from_iter(name.take_while(char::is_ascii_alphanumeric)).to_ascii_lowercase()
}
