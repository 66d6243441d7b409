//! The part of a scene graph that leads to track.
//!
//! A node is made when its element closes, and only then can it be used. So a node refers only to earlier ones, the graph has
//! no cycle, and the cost of expanding it is known before that starts.

use std::collections::HashMap;

use highball_protocol::{Code, Problem, limits};

use super::{
    placement::Placement,
    track::{Instance, Prototype},
};
use crate::{
    report::Report,
    text,
    xml::{Tag, Token, Xml, fault, numbers, too_many},
};

/// Nodes on the ways down to track, counted again for each USE.
const EXPANDED_NODES: usize = 2_000_000;

const GROUPS: &[&str] = &["X3D", "Group", "StaticGroup", "Collision", "Anchor"];
/// Elements among a node's children that are not its children.
const STATEMENTS: &[&str] = &["ROUTE", "IS", "IMPORT", "EXPORT", "ProtoDeclare", "ExternProtoDeclare"];

const IN_DECLARATION: &str = "track inside a ProtoDeclare is left out, as prototypes are not expanded";
const NOT_CHOSEN: &str = "track in a child that its Switch or LOD does not show is left out";
const REFERENCE: &str = "a USE of track in a field other than children is taken as a reference, and lays no copy";

pub(super) enum Node {
    Track(Instance),
    Group(Placement, Vec<usize>),
    Use(usize),
}

/// A node that leads to track, and what it expands to.
#[derive(Clone, Copy)]
struct Branch {
    node: usize,
    pieces: usize,
    nodes: usize,
}

#[derive(Default)]
pub(super) struct Scene {
    pub(super) nodes: Vec<Node>,
    pub(super) root: usize,
    pub(super) title: Option<String>,
}

/// What an element means for those inside it.
enum Role {
    /// A fault in its Transform matters only if it turns out to hold track.
    Group(Result<Placement, Problem>),
    /// A Switch or an LOD, which shows at most one child.
    Choice(Option<usize>),
    /// A field of another prototype, or of a Script.
    Field {
        is_children: bool,
    },
    Track(Instance),
    Use(Option<Branch>),
    /// A node that is left out, though track inside it is not.
    Other,
    Head,
    Declaration,
}

/// An element that has yet to close.
struct Open {
    role: Role,
    line: usize,
    def: Option<String>,
    /// False if its parent is a choice that falls on another.
    is_shown: bool,
    children: usize,
    branches: Vec<Branch>,
}

struct Reader<'a> {
    scene: Scene,
    report: &'a mut Report,
    open: Vec<Open>,
    /// None for a node with no track.
    defined: HashMap<String, Option<Branch>>,
    /// The file's units.
    metres: f64,
    radians: f64,
}

impl Scene {
    /// An error ends the reading. The faults after which it can go on are in the report.
    pub(super) fn read(text: &str, report: &mut Report) -> Result<Self, Problem> {
        let (scene, defined) = Default::default();
        let mut reader = Reader { scene, report, open: Vec::new(), defined, metres: 1.0, radians: 1.0 };
        let mut xml = Xml::new(text, "X3D");
        while let Some(token) = xml.next()? {
            match token {
                Token::Open(tag) => reader.enter(&tag)?,
                Token::Close => reader.leave()?,
            }
        }
        Ok(reader.scene)
    }
}

impl Reader<'_> {
    fn enter(&mut self, tag: &Tag) -> Result<(), Problem> {
        if self.open.is_empty() && tag.name() != "X3D" {
            return Err(fault(tag.line, format!("expected <X3D>, not <{}>", tag.name())));
        }
        let mut is_shown = true;
        if let Some(Open { role: Role::Choice(choice), children, .. }) = self.open.last_mut()
            && !STATEMENTS.contains(&tag.name())
            && !tag.name().starts_with("Metadata")
        {
            is_shown = *choice == Some(*children);
            *children += 1;
        }
        let role = self.role(tag).unwrap_or_else(|problem| {
            self.report.fault(problem);
            Role::Other
        });
        // A declaration's names are its own.
        let def = tag.attribute("DEF")?.filter(|_| !matches!(role, Role::Declaration)).map(String::from);
        self.open.push(Open { role, line: tag.line, def, is_shown, children: 0, branches: Vec::new() });
        Ok(())
    }

    fn role(&mut self, tag: &Tag) -> Result<Role, Problem> {
        let prototype = if tag.name() == "ProtoInstance" { tag.attribute("name")? } else { None };
        let track = prototype.as_deref().and_then(Prototype::named);
        match self.open.last_mut().map(|parent| &mut parent.role) {
            Some(Role::Head) => return self.read_head(tag).map(|()| Role::Head),
            Some(Role::Declaration) => {
                track.inspect(|_| self.report.remark(Code::LeftOut, IN_DECLARATION, tag.line));
                return Ok(Role::Declaration);
            }
            Some(Role::Track(instance)) if tag.name() == "fieldValue" => {
                return instance.set(tag, self.report).map(|()| Role::Other);
            }
            _ => {}
        }
        if let Some(name) = tag.attribute("USE")? {
            return self.used(&name, tag.line).map(Role::Use);
        }
        Ok(match (tag.name(), track) {
            (_, Some(track)) => Role::Track(Instance::new(track, tag.line)),
            ("head", _) => Role::Head,
            ("ProtoDeclare" | "ExternProtoDeclare", _) => Role::Declaration,
            ("Transform", _) => Role::Group(Placement::of_transform(tag, self.radians)),
            ("Scene", _) => Role::Group(Ok(Placement::scaling(self.metres))),
            (name, _) if GROUPS.contains(&name) => Role::Group(Ok(Placement::scaling(1.0))),
            ("LOD", _) => Role::Choice(Some(0)),
            ("Switch", _) => Role::Choice(tag.attribute("whichChoice")?.and_then(|choice| choice.trim().parse().ok())),
            ("fieldValue" | "field", _) => {
                Role::Field { is_children: tag.attribute("name")?.is_some_and(|name| name == "children") }
            }
            ("WorldInfo", _) => {
                self.scene.title = tag.attribute("title")?.and_then(|it| text::name(&it)).or(self.scene.title.take());
                Role::Other
            }
            (name, _) => {
                // The parts of a node that is left out go without saying.
                if !matches!(self.open.last(), Some(Open { role: Role::Other, .. })) {
                    let what = prototype.map_or_else(|| format!("{name} nodes"), |name| format!("instances of {name}"));
                    self.report.left_out(&what, tag.line);
                }
                Role::Other
            }
        })
    }

    fn read_head(&mut self, tag: &Tag) -> Result<(), Problem> {
        let value = |name| tag.attribute(name).map(Option::unwrap_or_default);
        let factor = || match numbers("conversionFactor", &value("conversionFactor")?, tag.line)? {
            [factor] if factor > 0.0 => Ok(factor),
            _ => Err(fault(tag.line, "expected a conversionFactor above 0")),
        };
        match tag.name() {
            "meta" if value("name")? == "title" => self.scene.title = text::name(&value("content")?),
            "unit" if value("category")? == "length" => self.metres = factor()?,
            "unit" if value("category")? == "angle" => self.radians = factor()?,
            _ => {}
        }
        Ok(())
    }

    fn used(&mut self, name: &str, line: usize) -> Result<Option<Branch>, Problem> {
        let unknown = || fault(line, format!("expected a node with DEF=\"{name}\" to end before this USE"));
        let branch = *self.defined.get(name).ok_or_else(unknown)?;
        if branch.is_some() && matches!(self.open.last(), Some(Open { role: Role::Field { is_children: false }, .. })) {
            self.report.remark(Code::LeftOut, REFERENCE, line);
            return Ok(None);
        }
        Ok(branch)
    }

    fn leave(&mut self) -> Result<(), Problem> {
        let Some(Open { role, line, def, is_shown, branches, .. }) = self.open.pop() else { return Ok(()) };
        let branch = self.branch(role, branches, line)?;
        self.defined.extend(def.map(|name| (name, branch)));
        match (self.open.last_mut(), branch) {
            (Some(_), Some(_)) if !is_shown => self.report.remark(Code::LeftOut, NOT_CHOSEN, line),
            (Some(parent), _) => parent.branches.extend(branch),
            (None, Some(root)) => self.scene.root = root.node,
            (None, None) if self.report.refusal().is_err() => {}
            (None, None) => {
                let detail = "this X3D scene shows no SrrTrains track: expected a ProtoInstance of SrrTrackSectionA, \
                    SrrTurnoutLeftA or SrrTurnoutRightA, outside any ProtoDeclare or Inline";
                return Err(Problem::new(Code::UnknownFormat, detail).on_line(line));
            }
        }
        Ok(())
    }

    fn branch(&mut self, role: Role, inside: Vec<Branch>, line: usize) -> Result<Option<Branch>, Problem> {
        let group = |placement| Node::Group(placement, inside.iter().map(|branch| branch.node).collect());
        let total = |size: fn(&Branch) -> usize| inside.iter().map(size).fold(0, usize::saturating_add);
        let (pieces, nodes) = (total(|branch| branch.pieces), total(|branch| branch.nodes));
        let (node, pieces, nodes) = match role {
            Role::Track(instance) => {
                instance.check(self.report);
                if !inside.is_empty() {
                    self.report.left_out("pieces inside the fields of other track", line);
                }
                (Node::Track(instance), 1, 0)
            }
            Role::Use(Some(used)) => (Node::Use(used.node), used.pieces, used.nodes),
            _ if inside.is_empty() => return Ok(None),
            Role::Group(Ok(placement)) => (group(placement), pieces, nodes),
            Role::Group(Err(problem)) => {
                self.report.fault(problem);
                return Ok(None);
            }
            _ => (group(Placement::scaling(1.0)), pieces, nodes),
        };
        if pieces > limits::PIECES {
            return Err(too_many(line, limits::PIECES, "pieces, counting each USE"));
        } else if nodes >= EXPANDED_NODES {
            return Err(too_many(line, EXPANDED_NODES, "nodes that hold track, counting each USE"));
        }
        self.scene.nodes.push(node);
        Ok(Some(Branch { node: self.scene.nodes.len() - 1, pieces, nodes: nodes + 1 }))
    }
}
