//! Gathering which tiles and objects were read alike, and telling it as notes and warnings.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::TileMap;
use super::hint::Hint;
use super::raw_map::{GridKind, Labels, Object, Outline, TileKind};
use super::rules::{EMPTY, Interpretation, Reason, Ruling};
use crate::base::{files, words};
use crate::game::{Finding, Loader, Meaning, Part, Piece, Subject};

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Tile(&'a TileKind),
    Object(&'a Object, Option<&'a TileKind>),
}

/// A group of a layer, and a part of it.
#[derive(Clone, Copy)]
pub struct Slot(usize, usize);

#[derive(Default)]
pub struct Findings {
    layers: Vec<Layer>,
    /// Classes and true properties that mean nothing here.
    unknown_words: BTreeSet<String>,
}

struct Layer {
    name: String,
    /// `None` for objects.
    kind: Option<GridKind>,
    groups: Vec<Group>,
    positions: BTreeMap<(Option<String>, Option<Ruling>), usize>,
}

struct Group {
    name: Option<String>,
    /// `name` is a picture's, which a mapping cannot name.
    is_of_pictures: bool,
    ruling: Option<Ruling>,
    count: usize,
    /// Shapes with no name or picture, as colliders are.
    are_plain_shapes: bool,
    parts: Vec<Part>,
}

/// What the whole map says, by which a part that was left out is a guess or not.
pub struct Context<'a> {
    pub map: &'a TileMap,
    pub platform: Meaning,
    pub states_collision: bool,
    /// The rule by which the start was found.
    pub start: Option<&'a Ruling>,
}

impl Findings {
    pub fn begin_layer(&mut self, labels: &Labels, kind: Option<GridKind>) {
        self.note_unknown(&labels.claims);
        self.layers.push(Layer { name: labels.name.clone(), kind, groups: Vec::new(), positions: BTreeMap::new() });
    }

    fn note_unknown<'a>(&mut self, words: impl IntoIterator<Item = &'a String>) {
        self.unknown_words
            .extend(words.into_iter().filter(|word| !word.is_empty() && Hint::of(word).is_none()).cloned());
    }

    /// In the layer that was begun last.
    pub fn slot(&mut self, item: Item<'_>, ruling: Option<&Ruling>) -> Slot {
        let (own, tile) = match item {
            Item::Tile(tile) => (&tile.labels, Some(tile)),
            Item::Object(object, tile) => (&object.labels, tile),
        };
        let all = || [own].into_iter().chain(tile.map(|tile| &tile.labels));
        // A class with members is understood through them.
        let bare_class = tile.filter(|tile| tile.labels.claims.is_empty()).map(|tile| &tile.labels.class);
        self.note_unknown(all().flat_map(|labels| &labels.claims).chain(bare_class));
        self.unknown_words.extend(
            all()
                .flat_map(|labels| &labels.ones)
                .filter(|word| Hint::of(word).is_some())
                .map(|word| format!("{word} = 1")),
        );
        let word = match ruling.map(|ruling| &ruling.reason) {
            Some(Reason::Word(word) | Reason::Mapping(Subject::Name(word))) => Some(word.clone()),
            Some(Reason::Mapping(_) | Reason::Denial(_)) => None,
            _ => all()
                .flat_map(|labels| [&labels.class, &labels.name].into_iter().chain(&labels.claims))
                .find(|word| !word.is_empty())
                .cloned(),
        };
        let part = part_of(item);
        let is_value = self.layers.last().is_some_and(|layer| layer.kind == Some(GridKind::IntGrid));
        let is_told_apart = is_value || matches!(item, Item::Object(_, Some(_)));
        let picture = tile
            .filter(|_| is_told_apart && word.is_none())
            .map(|tile| if is_value { format!("value {}", tile.id) } else { tile_label(tile) });

        let Some(layer) = self.layers.last_mut() else { return Slot(0, 0) };
        let name = word.or(picture.clone());
        let index = *layer.positions.entry((name.clone(), ruling.cloned())).or_insert(layer.groups.len());
        if index == layer.groups.len() {
            let are_plain_shapes = name.is_none()
                && matches!(item, Item::Object(object, _) if !matches!(object.outline, Outline::Point(_)));
            layer.groups.push(Group {
                name,
                is_of_pictures: picture.is_some(),
                ruling: ruling.cloned(),
                count: 0,
                are_plain_shapes,
                parts: Vec::new(),
            });
        }
        let parts = &mut layer.groups[index].parts;
        let known = tile.and_then(|_| parts.iter().position(|own| own.subject == part.subject));
        Slot(
            index,
            known.unwrap_or_else(|| {
                parts.push(part);
                parts.len() - 1
            }),
        )
    }

    pub fn add(&mut self, Slot(group, part): Slot, [columns, rows]: [Range<i32>; 2]) {
        let Some(group) = self.layers.last_mut().map(|layer| &mut layer.groups[group]) else { return };
        group.count += 1;
        let [width, height] = [columns.len() as i32, rows.len() as i32];
        let areas = &mut group.parts[part].areas;
        match areas.last_mut() {
            _ if width == 0 || height == 0 => {}
            Some([left, top, wide, tall]) if [*left + *wide, *top, *tall] == [columns.start, rows.start, height] => {
                *wide += width
            }
            _ => areas.push([columns.start, rows.start, width, height]),
        }
    }

    /// Tells the loader, and returns them with the guesses first.
    pub fn report(self, context: &Context<'_>, loader: &mut Loader) -> Vec<Finding> {
        let mut all = Vec::new();
        for layer in self.layers {
            let is_whole = layer.groups.len() == 1;
            let finding = |group: Group| group.into_finding(&layer.name, layer.kind, is_whole, context);
            let findings: Vec<_> = layer.groups.into_iter().map(finding).collect();
            tell(&layer.name, layer.kind, &findings, loader);
            all.extend(findings);
        }
        doubts(&all).into_iter().for_each(|doubt| loader.warn(doubt));
        if !self.unknown_words.is_empty() {
            let names = words::listed(self.unknown_words.iter().map(|word| format!("`{word}`")));
            loader.note(format!("These classes and properties are not understood: {names}."));
        }
        all.sort_by_key(|finding| {
            (!finding.is_guess, if finding.is_guess { !decides_ground(finding) } else { finding.meaning.is_none() })
        });
        all
    }
}

/// What only the game's own code knows: the tiles of a collision mask, and its own kinds of object.
fn doubts(all: &[Finding]) -> Vec<String> {
    // A mask has a tileset to itself, but for a stray tile.
    let is_mask = |mask: &&Finding| {
        let own: BTreeSet<_> = tilesets_of(mask).collect();
        let art: Vec<_> = all.iter().filter(|other| other.layer != mask.layer).flat_map(tilesets_of).collect();
        let strays = art.iter().filter(|tileset| own.contains(*tileset)).count();
        !own.is_empty() && strays * 2 < art.len().min(mask.parts.len())
    };
    let is_solid_as_a_whole = |finding: &&Finding| {
        let is_stated = !finding.is_guess && !finding.is_mapped;
        is_stated && finding.meaning == Some(Meaning::Solid) && finding.name.is_none() && finding.parts.len() > 1
    };
    let masks = all.iter().filter(is_solid_as_a_whole).filter(is_mask).map(|Finding { layer, parts, .. }| {
        format!("`{layer}` has {} different tiles, all read as Solid. Some may be slopes or one-way.", parts.len())
    });
    let left_out = all.iter().filter(|finding| finding.meaning.is_none() && finding.piece == Piece::Object);
    let names: BTreeSet<_> = left_out.filter_map(|finding| Some(format!("`{}`", finding.name.as_ref()?))).collect();
    let objects = (!names.is_empty()).then(|| format!("These objects do nothing in play: {}.", words::listed(names)));
    masks.chain(objects).collect()
}

/// One for each of its different tiles.
fn tilesets_of(finding: &Finding) -> impl Iterator<Item = &String> {
    finding.parts.iter().filter_map(|part| match &part.subject {
        Some(Subject::Tile(tileset, _)) if finding.piece == Piece::Tile => Some(tileset),
        _ => None,
    })
}

fn part_of(item: Item<'_>) -> Part {
    let (label, subject) = match item {
        Item::Tile(tile) | Item::Object(_, Some(tile)) => {
            (tile_label(tile), Some(Subject::Tile(tile.tileset.clone(), tile.id)))
        }
        Item::Object(object, None) => {
            let number = object.id.as_deref().filter(|id| id.parse::<u32>().is_ok());
            (format!("object {}", number.unwrap_or(&object.labels.name)), object.id.clone().map(Subject::Object))
        }
    };
    Part { label, subject, areas: Vec::new() }
}

fn tile_label(tile: &TileKind) -> String {
    let own_file = tile.look.as_ref().and_then(|look| look.frames.first()).map(|(cutout, _)| cutout);
    match own_file.filter(|cutout| cutout.region == super::raw_map::Region::Whole) {
        Some(cutout) => files::name_of(&cutout.file),
        None if tile.tileset.is_empty() => format!("tile {}", tile.id),
        None => format!("tile {} of {}", tile.id, tile.tileset),
    }
}

impl Group {
    fn into_finding(self, layer: &str, kind: Option<GridKind>, is_whole: bool, context: &Context<'_>) -> Finding {
        let reason = self.ruling.as_ref().map(|ruling| &ruling.reason);
        let of_parts = || self.parts.iter().filter_map(|part| part.subject.clone()).collect();
        let subjects = match (reason, &self.name) {
            (Some(Reason::Mapping(subject)), _) => vec![subject.clone()],
            _ if self.is_of_pictures => of_parts(),
            (_, Some(name)) => vec![Subject::Name(name.clone())],
            _ if is_whole => vec![Subject::Layer(layer.to_owned())],
            (Some(Reason::Id | Reason::Denial(_)), _) => of_parts(),
            _ => vec![Subject::RestOfLayer(layer.to_owned())],
        };
        let is_unused_spawn =
            |ruling: &&Ruling| ruling.reading == Interpretation::Spawn && context.start != Some(*ruling);
        let ruling = self.ruling.as_ref().filter(|ruling| !is_unused_spawn(ruling));
        let is_guess = match (ruling, kind) {
            (Some(Ruling { reading: EMPTY, is_guess, .. }), _) => *is_guess && self.adds_ground(context.map),
            (Some(ruling), _) => ruling.is_guess,
            (None, Some(GridKind::IntGrid)) => true,
            (None, Some(_)) => !context.states_collision && self.adds_ground(context.map),
            (None, None) => self.are_plain_shapes,
        };
        let meaning = ruling.map(|ruling| match ruling.reading {
            Interpretation::Is(meaning) => meaning,
            Interpretation::Platform => context.platform,
            Interpretation::Slope => Meaning::SlopeUp,
            Interpretation::Spawn => Meaning::Start,
        });
        let why_not = if self.ruling.is_some() { "the start is elsewhere" } else { "no rule gives it a meaning" };
        Finding {
            layer: layer.to_owned(),
            count: self.count,
            piece: piece_of(kind),
            meaning,
            reason: ruling.map_or(format!("because {why_not}"), |ruling| ruling.reason.to_string()),
            is_guess,
            is_mapped: matches!(reason, Some(Reason::Mapping(_))),
            subjects,
            name: self.name,
            parts: self.parts,
        }
    }

    /// Whether the map would be another, were these solid.
    fn adds_ground(&self, map: &TileMap) -> bool {
        let mut areas = self.parts.iter().flat_map(|part| &part.areas);
        areas.any(|&[left, top, width, _]| {
            (left..left + width).any(|column| map.meaning([column, top]) == Meaning::Empty)
        })
    }
}

fn piece_of(grid: Option<GridKind>) -> Piece {
    if grid.is_some() { Piece::Tile } else { Piece::Object }
}

fn decides_ground(finding: &Finding) -> bool {
    finding.meaning.is_none_or(|meaning| {
        meaning == Meaning::Empty || meaning == Meaning::SlopeUp || Interpretation::Is(meaning).bears_weight()
    })
}

fn tell(layer: &str, kind: Option<GridKind>, findings: &[Finding], loader: &mut Loader) {
    let noun = piece_of(kind).noun();
    let mut alike: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        alike.entry((finding.meaning.is_none(), finding.meaning, &finding.reason)).or_default().push(finding);
    }
    for ((_, meaning, reason), findings) in alike {
        let total =
            |findings: &[&Finding]| words::counted(findings.iter().map(|finding| finding.count).sum::<usize>(), noun);
        let each = |findings: &[&Finding]| {
            let named = |finding: &&Finding| match &finding.name {
                Some(name) => format!("{} `{name}`", finding.count),
                None => words::counted(finding.count, noun),
            };
            findings.iter().map(named).collect::<Vec<_>>().join(", ")
        };
        let guesses: Vec<_> =
            findings.iter().copied().filter(|finding| finding.is_guess && decides_ground(finding)).collect();
        let Some(meaning) = meaning else {
            loader.note(format!("{layer}: left out {}, {reason}", each(&findings)));
            if !guesses.is_empty() {
                loader.warn(format!("Left out of `{layer}`, and perhaps solid: {}.", each(&guesses)));
            }
            continue;
        };
        let meaning = if meaning == Meaning::SlopeUp && !findings[0].is_mapped {
            "a slope".to_owned()
        } else {
            format!("{meaning:?}")
        };
        loader.note(format!("{layer}: {} read as {meaning}, {reason}", total(&findings)));
        if !guesses.is_empty() {
            loader.warn(format!("A guess: in `{layer}`, {} read as {meaning}, {reason}.", each(&guesses)));
        }
    }
}
