//! A road from a user's files: SuperTuxKart's pair, or one of JSON.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use highball_formats::{KartFile, kart_road, text};
use highball_protocol::{
    Code, Problem, Vector, json, limits,
    roads::{KartTrack, Road},
};
use serde::de::IgnoredAny;

use crate::{
    findings::{FileRefused, file_name},
    input,
};

const WHAT_TO_GIVE: &str = "give a SuperTuxKart track's folder, its quads.xml and graph.xml, or one road as JSON";

pub(crate) struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    pub(crate) fn new(path: &Path, bytes: &[u8]) -> Self {
        Self { path: path.into(), text: text::decode(bytes).into_owned() }
    }

    /// A folder stands for its quads.xml.
    pub(crate) fn read(path: &Path) -> Result<Self, FileRefused> {
        let path = if path.is_dir() { path.join(usual_name(KartFile::Quads)) } else { path.into() };
        Ok(Self::new(&path, &input::bytes(&path).map_err(|error| FileRefused::unreadable(&path, &error))?))
    }

    /// Content comes first. A file that is too damaged to tell by that is then told what is wrong with it.
    pub(crate) fn kind(&self) -> Option<KartFile> {
        let is_named =
            |kind: &KartFile| self.path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(usual_name(*kind)));
        KartFile::of(&self.text).or_else(|| [KartFile::Quads, KartFile::Graph].into_iter().find(is_named))
    }

    /// Whether it is meant as a road, and not as a layout.
    pub(crate) fn is_road(&self) -> bool {
        let is_shaped = |fields: HashMap<String, IgnoredAny>| {
            ["quads", "sections", "points"].iter().any(|it| fields.contains_key(*it))
        };
        self.kind().is_some() || serde_json::from_str(&self.text).is_ok_and(is_shaped)
    }

    /// As in the game, the other file of a pair lies in the same folder.
    fn beside(&self, kind: KartFile) -> Result<Option<Self>, FileRefused> {
        let path = self.path.with_file_name(usual_name(kind));
        let has_usual_name = self.kind().is_some_and(|own| self.path.ends_with(usual_name(own)));
        (has_usual_name && path.exists()).then(|| Self::read(&path)).transpose()
    }

    fn refused(&self, problem: Problem) -> FileRefused {
        FileRefused::new(&self.path, problem)
    }

    fn unsuitable(&self, cause: &str) -> FileRefused {
        self.refused(Problem::new(Code::UnknownFormat, format!("{cause}; {WHAT_TO_GIVE}")))
    }
}

fn usual_name(kind: KartFile) -> &'static str {
    if kind == KartFile::Quads { "quads.xml" } else { "graph.xml" }
}

pub(crate) enum RoadFiles {
    Kart { quads: Source, graph: Option<Source> },
    Json(Source),
}

impl RoadFiles {
    pub(crate) fn new(first: Source, second: Option<Source>) -> Result<Self, FileRefused> {
        use KartFile::{Graph, Quads};
        match (first.kind(), second.map(|second| (second.kind(), second))) {
            (Some(Quads), None) => Ok(Self::Kart { graph: first.beside(Graph)?, quads: first }),
            (Some(Graph), None) => match first.beside(Quads)? {
                Some(quads) => Ok(Self::Kart { quads, graph: Some(first) }),
                None => Err(first.unsuitable("a graph needs its quads")),
            },
            (Some(Quads), Some((Some(Graph), graph))) => Ok(Self::Kart { quads: first, graph: Some(graph) }),
            (Some(Graph), Some((Some(Quads), quads))) => Ok(Self::Kart { quads, graph: Some(first) }),
            (Some(_), Some((_, second))) => Err(second.unsuitable("this is not the other file of the pair")),
            (None, None) if first.text.trim_start().starts_with('{') => Ok(Self::Json(first)),
            (None, _) => Err(first.unsuitable("this is neither of SuperTuxKart's files, nor a JSON object alone")),
        }
    }

    /// The files that are read.
    pub(crate) fn names(&self) -> Vec<String> {
        match self {
            Self::Kart { quads, graph } => [quads].into_iter().chain(graph).map(|it| file_name(&it.path)).collect(),
            Self::Json(file) => vec![file_name(&file.path)],
        }
    }

    /// If it has no objId of its own, it gets one from the name of its folder or its file, or else none.
    pub(crate) fn road(&self, reverse: bool, offset: Option<Vector>) -> Result<Road, FileRefused> {
        let mut road = match self {
            Self::Kart { quads, graph } => {
                let mut track = KartTrack::new(quads.text.clone(), graph.as_ref().map(|graph| graph.text.clone()));
                track.reverse = reverse;
                kart_road(&track).map_err(|problem| self.refused(problem))?
            }
            Self::Json(file) => {
                let mut road: Road = json::read(&file.text).map_err(|problem| file.refused(problem))?;
                road.reverse ^= reverse;
                road
            }
        };
        offset.into_iter().for_each(|offset| shift(&mut road, offset));
        if road.obj_id.is_empty() {
            road.obj_id = self.id().unwrap_or_default();
        }
        Ok(road)
    }

    fn id(&self) -> Option<String> {
        let (Self::Kart { quads: file, .. } | Self::Json(file)) = self;
        let path = file.path.canonicalize().ok().filter(|_| file.path != Path::new("-"))?;
        let name =
            if path.ends_with(usual_name(KartFile::Quads)) { path.parent()?.file_name() } else { path.file_stem() };
        let name = name?.to_string_lossy();
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let id = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
        Some(id.chars().take(limits::ID_LENGTH).collect())
    }

    /// Blames the file that a problem with the road comes from.
    pub(crate) fn refused(&self, mut problem: Problem) -> FileRefused {
        problem.obj_id = None;
        match self {
            Self::Json(file) => file.refused(problem),
            Self::Kart { quads, graph } => {
                // Any other path is into JSON that the user has never seen.
                let is_of_graph = match problem.path.take() {
                    Some(path) if path == KartFile::Quads.field() => false,
                    path => path.as_deref() == Some(KartFile::Graph.field()) || problem.code == Code::BadGraph,
                };
                graph.as_ref().filter(|_| is_of_graph).unwrap_or(quads).refused(problem)
            }
        }
    }
}

fn shift(road: &mut Road, offset: Vector) {
    let sections = road.sections.iter_mut();
    let sections =
        sections.flat_map(|it| it.left.iter_mut().chain(&mut it.right).chain(&mut it.start).chain(&mut it.end));
    for point in road.quads.iter_mut().flatten().chain(&mut road.points).chain(sections) {
        point.iter_mut().zip(offset).for_each(|(metres, more)| *metres += more);
    }
}
