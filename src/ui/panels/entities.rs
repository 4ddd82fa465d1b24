//! The Entities panel: the things in the state, with each collection folded into one row.

use std::collections::HashSet;

use eframe::egui::{Color32, Id, Key, Rect, Sense, Ui, vec2};

use crate::inspect::{Name, Path, Schema, Value};
use crate::model::WorkspaceCommand;
use crate::ui::colors::KindColors;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::subject::subject;
use crate::ui::theme;
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, Icon, matches_query, text_in};

pub const KIND: PanelKind = PanelKind::of::<EntitiesPanel>("Entities", Key::N, "The things in the game, to select")
    .beside(&["State", "Tuning"])
    .showing_one_tick();

const INDENT: f32 = 14.0;
/// Collections are looked for this far inside other things.
const MAX_DEPTH: usize = 2;

#[derive(Default)]
struct EntitiesPanel {
    query: String,
    unfolded: HashSet<Path>,
    revealed: Option<Path>,
}

struct Row<'a> {
    path: Path,
    value: &'a Value,
    /// Of the collection that it is listed under.
    parent: Option<usize>,
}

impl Row<'_> {
    /// Or holds only one thing, which has. The alias is what is listed.
    fn has_alias(&self, schema: &Schema) -> bool {
        let is_of_one = is_collection(self.value) && self.value.child_count() == 1;
        let path =
            if is_of_one { self.path.join(self.value.identity_at(0, &schema.id_fields)) } else { self.path.clone() };
        schema.shorten(&path) != path
    }
}

impl Panel for EntitiesPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let work = view.work;
        widgets::search_field(ui, &mut self.query, "Find an entity", ui.available_width());
        let Some(frame) = work.frame() else { return };
        let subject = subject(work);
        let newly_selected =
            subject.as_ref().filter(|path| work.selection.is_some() && self.revealed.as_ref() != Some(path));
        self.unfolded.extend(newly_selected.map(Path::parent));
        let mut rows = Vec::new();
        self.add_rows(&frame.now.state, &Path::default(), &work.source().schema().id_fields, &mut rows);
        rows.retain(|row| !row.has_alias(work.source().schema()));
        if rows.is_empty() {
            let has_query = !self.query.trim().is_empty();
            let text = if has_query {
                "No entity has that name."
            } else {
                "Each struct in the state, and each list of them, is listed here."
            };
            return widgets::empty_state(ui, text);
        }
        let reveal = newly_selected.and_then(|path| rows.iter().position(|row| row.path == *path));
        self.revealed = subject;
        let colors = KindColors::of(&frame.scene, view.theme);
        widgets::rows(ui, "entities", rows.len(), reveal, |ui, index, rect| {
            self.show_row(ui, view, &rows[index], colors.get(&rows[index].path), rect);
        });
    }
}

impl EntitiesPanel {
    fn add_rows<'a>(&self, parent: &'a Value, at: &Path, id_fields: &[Name], rows: &mut Vec<Row<'a>>) {
        let has_query = !self.query.trim().is_empty();
        let admits = |path: &Path| !has_query || matches_query(&path.to_string(), &self.query);
        for (step, value) in parent.children(id_fields) {
            let path = at.join(step);
            if is_collection(value) {
                let header = rows.len();
                rows.extend(admits(&path).then(|| Row { path: path.clone(), value, parent: None }));
                if has_query || self.unfolded.contains(&path) {
                    let elements = value.children(id_fields).into_iter();
                    let elements =
                        elements.map(|(step, value)| Row { path: path.join(step), value, parent: Some(header) });
                    rows.extend(elements.filter(|row| admits(&row.path)));
                }
            } else if let Value::Struct(fields) = value {
                let only_groups = fields.iter().all(|(_, field)| field.is_container());
                if only_groups && path.0.len() < MAX_DEPTH && fields.iter().any(|(_, field)| is_collection(field)) {
                    self.add_rows(value, &path, id_fields, rows);
                } else if admits(&path) && !fields.is_empty() {
                    rows.push(Row { path, value, parent: None });
                }
            }
        }
    }

    fn show_row(&mut self, ui: &mut Ui, view: &mut View<'_>, row: &Row<'_>, color: Color32, rect: Rect) {
        let theme = view.theme;
        let is_subject = self.revealed.as_ref() == Some(&row.path);
        let name = row.path.to_string();
        let response =
            widgets::labelled(ui, rect, Id::unique(("entity", &row.path)), Sense::click(), || format!("Entity {name}"));
        widgets::highlight_row(ui, &response, is_subject);
        let left = rect.left() + if row.parent.is_some() { INDENT } else { 0.0 };
        let icon = rect.left_center() + vec2(left - rect.left() + 9.0, 0.0);
        let is_folder = row.parent.is_none() && is_collection(row.value);
        let detail = if is_folder {
            Icon::fold(self.unfolded.contains(&row.path)).paint(ui.painter(), icon, color);
            row.value.child_count().to_string()
        } else {
            ui.painter().circle_filled(icon, 3.5, color);
            first_state(row.value).unwrap_or_default().to_owned()
        };
        let end = widgets::path_in(ui.painter(), rect.with_min_x(left + 19.0), &name, theme.text);
        text_in(ui.painter(), rect.with_min_x(end + 8.0), &detail, theme::small_font(), theme.weak);
        if response.clicked() && is_folder {
            if !self.unfolded.remove(&row.path) {
                self.unfolded.insert(row.path.clone());
            }
        } else if response.clicked() {
            view.send(WorkspaceCommand::Select(Some(row.path.clone())));
        }
        response.context_menu(|ui| view.value_menu(ui, &name));
    }
}

fn is_collection(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Map(_)) && value.child_at(0).is_some_and(Value::is_container)
}

/// That of its first state machine.
fn first_state(entity: &Value) -> Option<&str> {
    let fields = (0..entity.child_count()).filter_map(|position| entity.child_at(position));
    fields.filter(|field| matches!(field, Value::Variant(..) | Value::Text(_))).find_map(Value::name)
}
