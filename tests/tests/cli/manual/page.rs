//! What the tests need to know of a page of Markdown.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub(super) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[derive(Default)]
pub(super) struct Page {
    /// From the project's root.
    pub(super) path: PathBuf,
    pub(super) anchors: Vec<String>,
    pub(super) links: Vec<String>,
    /// Code within a line.
    pub(super) spans: Vec<String>,
    pub(super) blocks: Vec<Block>,
}

pub(super) struct Block {
    pub(super) language: String,
    /// The HTML comment just before it, without its brackets; or empty.
    pub(super) remark: String,
    pub(super) text: String,
}

impl Page {
    /// Those in the project's root, and those at any depth in `docs/`.
    pub(super) fn all() -> Vec<Self> {
        let (mut folders, mut pages) = (vec![root().to_owned()], Vec::new());
        while let Some(folder) = folders.pop() {
            for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() && path.starts_with(root().join("docs")) {
                    folders.push(path);
                } else if path.extension() == Some("md".as_ref()) {
                    pages.push(Self::read(path));
                }
            }
        }
        pages
    }

    pub(super) fn read(path: impl AsRef<Path>) -> Self {
        let path = root().join(path);
        let source = fs::read_to_string(&path).unwrap();
        let mut page = Self { path: path.strip_prefix(root()).unwrap().to_owned(), ..Self::default() };
        let (mut text, mut remark) = (String::new(), String::new());
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    let language = if let CodeBlockKind::Fenced(name) = kind { name.into_string() } else { "".into() };
                    page.blocks.push(Block { language, remark: std::mem::take(&mut remark), text: String::new() });
                    text.clear();
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().text.clone_from(&text),
                Event::Start(Tag::Paragraph) => remark.clear(),
                Event::Html(html) => remark = html.trim_matches(|c: char| !c.is_alphanumeric()).to_owned(),
                Event::Text(words) => text += &words,
                Event::Code(code) => {
                    text += &code;
                    page.spans.push(code.into_string());
                }
                _ => {}
            }
        }
        page
    }
}

/// As the common renderers make it.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}
