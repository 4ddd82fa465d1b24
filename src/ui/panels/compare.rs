//! Another branch or file beside the head: what was changed, and what came of it.

use eframe::egui::{Grid, Label, RichText, ScrollArea, Ui};

use crate::inspect::{Differ, Difference, Path, Segment, Value};
use crate::model::{Comparison, Workspace, WorkspaceCommand};
use crate::session::BranchId;
use crate::ui::action::Signal;
use crate::ui::panel::{DockArea, Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::{actions, widgets};

pub const KIND: PanelKind = PanelKind::of::<ComparePanel>("Compare", DockArea::Bottom).showing_one_tick();

const MAX_ROWS: usize = 200;
/// Kept for the two columns of values, however long a path is.
const VALUES_WIDTH: f32 = 140.0;

#[derive(Default)]
struct ComparePanel;

impl Panel for ComparePanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        choices(ui, view);
        let Some(comparison) = &view.work.comparison else {
            return widgets::empty_state(
                ui,
                "Pick another branch or file, or drag a tuning value. The other run appears as a ghost in the viewport \
             and as a second curve in each plot, and this panel tells where the two first differ.",
            );
        };
        ui.separator();
        ui.columns(3, |columns| {
            section(&mut columns[0], "Set-up", |ui| {
                table(ui, view, comparison, "set-up", &setup_differences(view.work, comparison), false)
            });
            section(&mut columns[1], "First difference", |ui| first_difference(ui, view, axis, comparison));
            section(&mut columns[2], "At the playhead", |ui| match (&comparison.view.frame, view.work.frame()) {
                (Some(theirs), Some(ours)) if theirs.tick == ours.tick => {
                    let schema = view.work.source().schema();
                    let mut differ = schema.comparison();
                    differ.ignored.extend(schema.aliases.iter().map(|(_, target)| target.clone()));
                    table(ui, view, comparison, "now", &differ.differences(&theirs.now.state, &ours.now.state), true);
                }
                _ => {
                    ui.weak(format!("{} has no state at this tick.", comparison.name));
                }
            });
        });
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        *signal == Signal::ComparedWithFile
    }
}

fn choices(ui: &mut Ui, view: &mut View<'_>) {
    let work = view.work;
    ui.horizontal_wrapped(|ui| {
        ui.label(format!("Compare {} with", own_name(work)));
        let branches = work
            .session()
            .into_iter()
            .flat_map(|session| (0..).map(BranchId).zip(&session.branches).filter(|(id, _)| *id != session.head));
        for (id, branch) in branches {
            let choice = ui.selectable_label(work.comparison_branch() == Some(id), &branch.name);
            if choice.accessible_name(format!("Compare with {}", branch.name)).clicked() {
                view.send(WorkspaceCommand::CompareWith(Some(id)));
            }
        }
        if work.comparison_branch().is_none()
            && let Some(comparison) = &work.comparison
        {
            ui.strong(&comparison.name);
        }
        actions::file::COMPARE_WITH_FILE.attach_to(ui.button("A file…"), view.messages);
        if work.comparison.is_some() && ui.button("Stop comparing").clicked() {
            view.send(WorkspaceCommand::CompareWith(None));
        }
    });
}

pub fn own_name(work: &Workspace) -> &str {
    work.session()
        .filter(|session| session.branches.len() > 1)
        .map_or(&work.document.name, |session| &session.branch().name)
}

fn section(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    ui.strong(title);
    ScrollArea::both().id_salt(title).auto_shrink(false).show(ui, content);
}

fn first_difference(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, comparison: &Comparison) {
    let found = match &comparison.diff {
        None => {
            ui.weak("Comparing…");
            return;
        }
        Some(Err(error)) => {
            ui.colored_label(view.theme.error, error.to_string());
            return;
        }
        Some(Ok(found)) => found,
    };
    ui.multiply_opacity(if comparison.diffing.is_some() { 0.6 } else { 1.0 });
    match found.first_tick {
        Some(tick) => axis.link(view, &ui.link(format!("They first differ at tick {tick}")), tick),
        None => {
            ui.label("The runs are the same throughout.");
        }
    }
    if !found.fields.is_empty() {
        table(ui, view, comparison, "first", &found.fields, true);
    }
    for note in &found.notes {
        ui.add(Label::new(RichText::new(note).weak()).wrap());
    }
}

fn setup_differences(work: &Workspace, comparison: &Comparison) -> Vec<Difference> {
    let (Some(theirs), Some(ours)) = (&comparison.recording.session, work.session()) else { return Vec::new() };
    let [a, b] = [theirs, ours].map(|session| session.history().setup_at(work.now() + 1));
    let [tuning_a, tuning_b] = [&a, &b].map(|start| start.tuning.cbor.value().unwrap_or_default());
    let mut found = Differ::default().differences(&tuning_a, &tuning_b);
    let mut add = |name: &'static str, differs: bool, [a, b]: [String; 2]| {
        let [a, b] = [a, b].map(|text| Some(Value::Text(text.into())));
        if differs {
            found.push(Difference { path: Path(vec![Segment::named(name)]), a, b });
        }
    };
    let level = |session: &crate::session::Session| {
        let version = session.history().level_at(work.now());
        format!("{} v{}", version.content.label(), version.number)
    };
    let mut levels = [theirs, ours].map(level);
    if levels[0] == levels[1] {
        levels[0].insert_str(0, "another ");
    }
    add("level", a.level.cbor != b.level.cbor, levels);
    add("seed", a.seed != b.seed, [a.seed, b.seed].map(|seed| seed.to_string()));
    add("players", a.players != b.players, [a.players, b.players].map(|players| players.to_string()));
    found
}

fn table(ui: &mut Ui, view: &mut View<'_>, comparison: &Comparison, salt: &str, fields: &[Difference], is_state: bool) {
    if fields.is_empty() {
        ui.weak("No difference.");
        return;
    }
    let path_width = (ui.available_width() - VALUES_WIDTH).max(VALUES_WIDTH / 2.0);
    Grid::new(salt).max_col_width(path_width).striped(true).min_row_height(17.0).spacing([14.0, 1.0]).show(ui, |ui| {
        ui.label("");
        ui.colored_label(view.theme.comparison(), &comparison.name);
        ui.colored_label(view.theme.accent, own_name(view.work));
        ui.end_row();
        for Difference { path, a, b } in fields.iter().take(MAX_ROWS) {
            let name = ui.add(
                Label::new(RichText::new(path.to_string()).monospace()).wrap().sense(eframe::egui::Sense::click()),
            );
            if is_state {
                name.context_menu(|ui| view.value_menu(ui, &path.to_string()));
            }
            for value in [a, b].map(Option::as_ref) {
                let brief = value.map_or("absent".to_owned(), |value| {
                    if value.name().is_some() && !value.is_container() { value.plain() } else { value.brief() }
                });
                ui.monospace(brief).on_hover_ui(|ui| {
                    ui.monospace(value.map(Value::plain).unwrap_or_default());
                });
            }
            ui.end_row();
        }
    });
}
