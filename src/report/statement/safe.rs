//! Writes a safe fragment from loose HTML. Nothing is copied: each tag is written afresh from a
//! table, all text is escaped, and every element is closed.

use std::collections::HashSet;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::pictures::Pictures;
use super::{escaped, math, samples, words};
use crate::base::{Locale, clip, say};

const INLINE: &str = "a b strong i em u s del ins sub sup code kbd samp var small mark q span";
/// There is no `div` among these, so no closing tag can end an element of the page around them.
const BLOCKS: &str = "p h1 h2 h3 h4 h5 h6 pre blockquote figure figcaption ul ol li dl dt dd \
                      table caption thead tbody tfoot tr th td";
/// Tags that are written as another.
const ALIASES: [(&str, &str); 6] = [
    ("div", "p"),
    ("summary", "p"),
    ("center", "figure"),
    ("tt", "code"),
    ("strike", "s"),
    ("font", "span"),
];
/// Elements whose content is not for the reader.
const UNSEEN: &str = "script style title template iframe noscript noembed textarea svg annotation";
/// The classes under which Polygon's pages, and juiz's own, state the limits.
const LIMITS: &str = "time-limit memory-limit input-file output-file limits";
const DEEPEST: usize = 64;

#[derive(Default)]
pub struct Body {
    /// The heading that it starts with, which is not in the HTML.
    pub title: Option<String>,
    pub html: String,
    /// The text of each preformatted block, as a reader sees it.
    pub blocks: HashSet<String>,
}

pub fn knows(name: &str) -> bool {
    written_as(name).is_some() || among("br hr img details", name).is_some()
}

/// `finds_formulas` is for HTML in which they have not been marked yet.
pub fn body(loose: &str, finds_formulas: bool, pictures: Pictures, locale: Locale) -> Body {
    let mut writer = Writer {
        body: Body::default(),
        open: Vec::new(),
        skipped: None,
        title: None,
        block: String::new(),
        has_text: false,
        finds_formulas,
        pictures,
        locale,
    };
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(loose, emitter).flatten() {
        match token {
            Token::StartTag(tag) => writer.start(&tag),
            Token::EndTag(tag) => writer.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => writer.text(&String::from_utf8_lossy(&text.value)),
            _ => {}
        }
    }
    writer.close_from(0);
    writer.body
}

fn among(names: &'static str, name: &str) -> Option<&'static str> {
    names.split(' ').find(|known| *known == name)
}

fn written_as(name: &str) -> Option<&'static str> {
    let alias = ALIASES.iter().find(|(own, _)| *own == name);
    (alias.map(|(_, other)| *other))
        .or_else(|| among(INLINE, name))
        .or_else(|| among(BLOCKS, name))
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    let value = tag.attributes.get(name.as_bytes());
    let value = value.map(|value| math::restored(&String::from_utf8_lossy(&value.value)));
    value.unwrap_or_default().trim().to_owned()
}

/// The attributes of a link to another site. No other address is linked to.
fn link_to(address: &str) -> Option<String> {
    let (scheme, _) = address.split_once(':')?;
    among("http https mailto", &scheme.to_ascii_lowercase())?;
    Some(format!(" href=\"{}\" rel=\"noreferrer\"", escaped(address)))
}

/// The attributes that an element keeps: an address, numbers, and classes of juiz's own.
fn attributes_of(tag: &StartTag<()>, element: &str) -> String {
    let number = |name: &str| match attribute(tag, name).parse::<u16>() {
        Ok(number) => format!(" {name}=\"{number}\""),
        Err(_) => String::new(),
    };
    match element {
        "a" => link_to(&attribute(tag, "href")).unwrap_or_default(),
        "ol" => number("start"),
        "td" | "th" => {
            let stated = attribute(tag, "style") + &attribute(tag, "align");
            let side = ["center", "right"].iter().find(|it| stated.contains(*it));
            let class = side.map(|side| format!(" class=\"{side}\""));
            class.unwrap_or_default() + &number("colspan") + &number("rowspan")
        }
        "pre" | "table" => among("plain example", &attribute(tag, "class"))
            .map_or_else(String::new, |class| format!(" class=\"{class}\"")),
        _ => String::new(),
    }
}

struct Open {
    /// The name that it has in the loose HTML.
    name: String,
    element: &'static str,
}

struct Writer<'a> {
    body: Body,
    open: Vec<Open>,
    /// The name of the element that is being left out, and how many of that name are open.
    skipped: Option<(String, usize)>,
    /// The text so far of the title, while that is open.
    title: Option<String>,
    /// The text so far of the preformatted block that is open.
    block: String,
    has_text: bool,
    finds_formulas: bool,
    pictures: Pictures<'a>,
    locale: Locale,
}

impl Writer<'_> {
    fn is_in(&self, element: &str) -> bool {
        self.open.iter().any(|open| open.element == element)
    }

    fn push(&mut self, html: &str) {
        if self.title.is_none() {
            self.body.html += html;
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let class = attribute(tag, "class");
        if let Some((skipped, count)) = &mut self.skipped {
            *count += usize::from(*skipped == name && !tag.self_closing);
            return;
        }
        let states_limits = among("div dl", &name).and(among(LIMITS, &class));
        if among(UNSEEN, &name).or(states_limits).is_some() {
            self.skipped = (!tag.self_closing).then_some((name, 1));
            return;
        }
        let element = match (name.as_str(), class.as_str()) {
            ("br", _) if self.is_in("pre") => return self.text("\n"),
            ("br", _) => return self.push("<br>"),
            ("hr", _) => return self.push("<hr>"),
            ("img", _) => return self.picture(tag),
            // Polygon puts each line of a sample in a `div`, and has classes for headings and styles.
            ("div", _) if self.is_in("pre") => return,
            ("div", "title") if !self.has_text => "h1",
            ("div", "title") => "h3",
            ("div", "section-title") => "h2",
            ("span", "tex-font-style-tt") => "code",
            ("span", "tex-font-style-bf") => "b",
            ("span", "tex-font-style-it") => "i",
            _ => match written_as(&name) {
                Some(element) => element,
                None => return,
            },
        };
        self.close_those_ended_by(element);
        if self.open.len() == DEEPEST {
            return;
        }
        let element = match element {
            "h1" if !self.has_text && self.title.is_none() => {
                self.title = Some(String::new());
                "h1"
            }
            "h1" => "h2",
            other => other,
        };
        self.push(&format!("<{element}{}>", attributes_of(tag, element)));
        self.open.push(Open { name, element });
    }

    /// HTML lets the end of a paragraph, an item, a row or a cell be left out.
    fn close_those_ended_by(&mut self, element: &str) {
        if among(BLOCKS, element).is_none() {
            return;
        }
        let (siblings, holders) = match element {
            "li" => ("li", "ul ol"),
            "dt" | "dd" => ("dt dd", "dl"),
            "td" | "th" => ("td th", "table"),
            "tr" => ("tr", "table"),
            _ => ("p h1", "table"),
        };
        let inner = self.open.iter().enumerate().rev();
        let mut inner = inner.take_while(|(_, open)| among(holders, open.element).is_none());
        if let Some((at, _)) = inner.find(|(_, open)| among(siblings, open.element).is_some()) {
            self.close_from(at);
        }
    }

    fn end(&mut self, name: &str) {
        if let Some((skipped, count)) = &mut self.skipped {
            *count -= usize::from(skipped == name);
            self.skipped.take_if(|(_, count)| *count == 0);
        } else if name == "div" && self.is_in("pre") {
            self.text("\n");
        } else if let Some(at) = self.open.iter().rposition(|open| open.name == name) {
            self.close_from(at);
        }
    }

    fn close_from(&mut self, depth: usize) {
        for Open { element, .. } in self.open.split_off(depth).into_iter().rev() {
            match (element, self.body.html.trim_end().strip_suffix("<p>")) {
                ("p", Some(before)) if self.title.is_none() => {
                    self.body.html.truncate(before.len())
                }
                _ => self.push(&format!("</{element}>")),
            }
            if element == "pre" {
                let block = std::mem::take(&mut self.block);
                self.body.blocks.insert(samples::as_seen(&block));
            }
            if let Some(title) = self.title.take_if(|_| element == "h1") {
                self.body.title = Some(Vec::from_iter(title.split_whitespace()).join(" "));
            }
        }
    }

    fn text(&mut self, text: &str) {
        if self.skipped.is_some() {
            return;
        }
        self.has_text |= !text.trim().is_empty();
        let is_code = self.is_in("pre") || self.is_in("code");
        let text = match self.finds_formulas && !is_code {
            true => &math::marked(text),
            false => text,
        };
        if self.is_in("pre") {
            self.block += text;
        }
        match &mut self.title {
            Some(title) => *title += &math::plain(text),
            None => self.body.html += &math::html(text),
        }
    }

    fn picture(&mut self, tag: &StartTag<()>) {
        let (address, description) = (attribute(tag, "src"), attribute(tag, "alt"));
        let name = match description.as_str() {
            "" => clip(&address, 100),
            own => own.to_owned(),
        };
        let label = words(say::statement_picture(name), self.locale);
        let html = if let Some(link) = link_to(&address) {
            match self.is_in("a") {
                true => label,
                false => format!("<a{link}>{label}</a>"),
            }
        } else if let Some(data) = self.pictures.embed(&address) {
            let width = attribute(tag, "width").parse::<u16>();
            let width = width.map_or_else(|_| String::new(), |it| format!(" width=\"{it}\""));
            let description = escaped(&description);
            format!("<img src=\"{data}\" alt=\"{description}\"{width}>")
        } else {
            format!("<span class=\"dim\">{label}</span>")
        };
        self.push(&html);
    }
}
