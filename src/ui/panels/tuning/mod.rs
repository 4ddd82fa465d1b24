//! The tuning in force, to drag, compare with its file, and save.

mod field;

use eframe::egui::{Align, Button, Key, Label, Layout, Modifiers, RichText, ScrollArea, Ui};

use crate::base::words;
use crate::inspect::{Path, Value};
use crate::model::{Command, Gesture, WorkspaceCommand};
use crate::session::{Revision, RevisionScope};
use crate::sim::{Assignment, Backend};
use crate::ui::actions;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, Icon};
use field::Fields;

pub const KIND: PanelKind =
    PanelKind::of::<TuningPanel>("Tuning", Key::U, "The game's values, to change while it runs")
        .beside(&["State", "Inspector"])
        .for_replays();

#[derive(Default)]
struct TuningPanel {
    query: String,
    preset_name: String,
    /// In live play a drag takes effect on release, so that it is one edit.
    held_back: Option<Assignment>,
    is_dragging: bool,
    /// Decoded tunings, by the fingerprint of their document: the one in force and the first.
    decoded: [Option<(u64, Value)>; 2],
}

impl Panel for TuningPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let work = view.work;
        let (Some(timeline), Some(session)) = (work.source().timeline(), work.session()) else {
            return widgets::empty_state(ui, "Tuning needs a session whose game is in this program.");
        };
        let backend = &**timeline.backend();
        let version = timeline.history.tuning_at(work.now());
        for (slot, tuning) in self.decoded.iter_mut().zip([version.content, &session.branches[0].history.start.tuning])
        {
            if slot.as_ref().is_none_or(|(known, _)| *known != tuning.cbor.fingerprint()) {
                *slot = Some((tuning.cbor.fingerprint(), backend.tuning_value(&tuning.cbor).unwrap_or_default()));
            }
        }
        let [mut values, first] = self.decoded.clone().map(|slot| slot.map(|(_, value)| value).unwrap_or_default());
        if values == Value::Null {
            return widgets::empty_state(
                ui,
                "This game has no tuning. Give it one in its code, and each field appears here to drag.",
            );
        }
        let in_file = work.reloader.tuning_in_file.as_ref();
        let baseline = in_file.unwrap_or(&first);
        let differences = Assignment::between(&values, baseline);

        let search = widgets::search_field(ui, &mut self.query, "Find a value", ui.available_width());
        let wants_first = widgets::was_submitted(&search);
        if wants_first {
            // Or the field would take the same Enter for the end of its editing.
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        }
        if work.edits_go_to_relay() {
            ui.weak("Changes apply for everyone, on one tick.");
        } else {
            reach(ui, view);
        }
        ui.horizontal(|ui| {
            self.presets(ui, view, backend);
            actions::file::SAVE_TUNING.attach_to(ui.button("Save"), view.messages);
            if ui.add_enabled(!differences.is_empty(), Button::new("Revert all")).clicked() {
                view.send(WorkspaceCommand::Revise(Revision::Tuning(differences.clone(), None), Gesture::Begins));
            }
        });
        let base = if in_file.is_some() { "the file" } else { "the start" };
        let amount =
            if differences.is_empty() { "no change".to_owned() } else { words::counted(differences.len(), "change") };
        // On one line whatever it says, so that the fields stay under a pointer that is dragging them.
        let summary = format!("{amount} from {base}; {version}");
        ui.add(Label::new(RichText::new(summary).small().weak()).truncate());

        let _ = self.held_back.iter().try_for_each(|held| values.set(&held.field, held.value.clone()));
        let mut fields = Fields {
            guide: &backend.info().tuning,
            baseline,
            theme: view.theme,
            query: &self.query,
            wants_first,
            edit: None,
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            fields.show(ui, &Path::default(), &values);
        });
        let edit = fields.edit;
        self.submit(ui, view, edit);
    }
}

impl TuningPanel {
    fn submit(&mut self, ui: &Ui, view: &mut View<'_>, edit: Option<Assignment>) {
        let is_pointer_down = ui.input(|input| input.pointer.any_down());
        let gesture = if self.is_dragging { Gesture::Continues } else { Gesture::Begins };
        let must_wait = is_pointer_down && (!view.work.playback().is_paused() || view.work.edits_go_to_relay());
        self.held_back = edit.or(self.held_back.take());
        if let Some(edit) = self.held_back.take_if(|_| !must_wait) {
            view.send(WorkspaceCommand::Revise(Revision::Tuning(vec![edit], None), gesture));
            self.is_dragging = true;
        }
        self.is_dragging &= is_pointer_down;
    }

    fn presets(&mut self, ui: &mut Ui, view: &mut View<'_>, backend: &dyn Backend) {
        widgets::sticky_menu(ui, "Presets", |ui| {
            let own = view.window.model.presets.names(backend);
            let own = own.iter().map(|name| (name, true));
            for (name, is_own) in backend.info().tuning.presets.iter().map(|(name, _)| (name, false)).chain(own) {
                ui.horizontal(|ui| {
                    if ui.button(name).clicked() {
                        view.send(Command::UsePreset(name.clone()));
                        ui.close();
                    }
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        if is_own && Icon::Close.button(ui, &format!("Delete the preset {name}")).clicked() {
                            view.send(Command::DropPreset(name.clone()));
                        }
                    });
                });
            }
            let field = widgets::search_field(ui, &mut self.preset_name, "Keep these values as…", 190.0);
            if widgets::was_submitted(&field) && !self.preset_name.trim().is_empty() {
                view.send(Command::KeepPreset(std::mem::take(&mut self.preset_name).trim().to_owned()));
            }
        });
    }
}

fn reach(ui: &mut Ui, view: &mut View<'_>) {
    let choices = [
        (
            RevisionScope::FromNowOn,
            "From now on",
            "A recorded edit after this tick: the session replays it without the files",
        ),
        (RevisionScope::WholeRun, "To the whole run", "A new branch: the same inputs, with the change from tick 0"),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.weak("Apply").on_hover_text("Also how a level or tuning file applies when it is saved");
        for (reach, label, help) in choices {
            if widgets::choice(ui, view.work.revision_scope == reach, label).on_hover_text(help).clicked() {
                view.send(WorkspaceCommand::SetRevisionScope(reach));
            }
        }
    });
}
