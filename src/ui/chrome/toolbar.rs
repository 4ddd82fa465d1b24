//! The top row: menus, the layouts, the transport, and what is happening.

use std::time::Duration;

use eframe::egui::{Align, Button, Color32, Label, Layout, MenuBar, ProgressBar, RichText, TextStyle, Ui, vec2};

use super::menus::menus;
use super::recent::Recent;
use crate::base::Direction::{Backwards, Forwards};
use crate::base::words;
use crate::model::{Library, Playback, ProjectFeed, Speed, StopReason, Workspace, WorkspaceCommand};
use crate::ui::action::{Message, WindowState};
use crate::ui::actions::{debug, edit, file, view};
use crate::ui::theme::{self, Theme};
use crate::ui::widgets::{self, Icon};

/// The few newest ticks of live play are always being indexed, and need no progress bar.
const WORTH_SHOWING_TICKS: f32 = 200.0;
/// In less room than this, the status needs what the time would take.
const ROOM_FOR_THE_TIME: f32 = 480.0;

pub fn toolbar(ui: &mut Ui, state: &WindowState<'_>, recent: Recent<'_>, messages: &mut Vec<Message>) {
    ui.horizontal(|ui| {
        ui.set_height(26.0);
        ui.allocate_ui(vec2(205.0, 26.0), |ui| MenuBar::new().ui(ui, |ui| menus(ui, state, recent, messages)));
        ui.separator();
        layouts(ui, state, messages);
        if let Some(work) = state.work() {
            ui.separator();
            if state.is_for_playing() {
                players_controls(ui, work, state, messages);
            } else {
                transport(ui, work, messages);
                switches(ui, work, state, messages);
            }
            ui.separator();
            position(ui, work, messages);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if (edit::REPORT_BUG.is_available)(state) {
                let label = "Report a bug (F8)";
                let button = if state.is_for_playing() { widgets::main_button(ui, label) } else { Button::new(label) };
                edit::REPORT_BUG.attach_to(ui.add(button), messages);
            }
            progress(ui, state);
            if let Some(work) = state.work() {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| status(ui, work));
            }
        });
    });
}

fn layouts(ui: &mut Ui, state: &WindowState<'_>, messages: &mut Vec<Message>) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for action in view::LAYOUTS.into_iter().filter(|action| action.is_offered) {
            let button = Button::new(action.label).selected((action.is_on)(state)).min_size(vec2(50.0, 22.0));
            action.attach_to(
                ui.add_enabled((action.is_available)(state), button)
                    .accessible_name(format!("{} layout", action.label)),
                messages,
            );
        }
    });
}

fn players_controls(ui: &mut Ui, work: &Workspace, state: &WindowState<'_>, messages: &mut Vec<Message>) {
    let icon = if work.playback().is_paused() { Icon::Play(Forwards) } else { Icon::Pause };
    let (id, rect) = ui.allocate_space(vec2(28.0, 24.0));
    let action = debug::PLAY_OR_PAUSE;
    action.attach_to(icon.button_at(ui, rect, id, action.label, theme::of(ui).accent), messages);
    if (file::NEW_GAME.is_available)(state) {
        file::NEW_GAME.attach_to(ui.button(file::NEW_GAME.label), messages);
    }
    if work.can_replay() && !work.is_live() && !work.is_looping_clip() {
        debug::TAKE_OVER.attach_to(ui.button("Play from here"), messages);
    }
}

fn transport(ui: &mut Ui, work: &Workspace, messages: &mut Vec<Message>) {
    let theme = theme::of(ui);
    let reverse_color = if matches!(work.playback(), Playback::Playing(Backwards)) { theme.accent } else { theme.text };
    let play_icon = if work.playback().is_paused() { Icon::Play(Forwards) } else { Icon::Pause };
    let buttons = [
        (Icon::End(Backwards), debug::TO_START, theme.text),
        (Icon::NextHit(Backwards), debug::LAST_HIT, theme.text),
        (Icon::Step(Backwards), debug::STEP_BACK, theme.text),
        (Icon::Play(Backwards), debug::PLAY_IN_REVERSE, reverse_color),
        (play_icon, debug::PLAY_OR_PAUSE, theme.accent),
        (Icon::Step(Forwards), debug::STEP, theme.text),
        (Icon::NextHit(Forwards), debug::NEXT_HIT, theme.text),
        (Icon::End(Forwards), debug::TO_END, theme.text),
    ];
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for (icon, action, color) in buttons {
            let (id, rect) = ui.allocate_space(vec2(24.0, 24.0));
            action.attach_to(icon.button_at(ui, rect, id, action.label, color), messages);
        }
    });
}

fn switches(ui: &mut Ui, work: &Workspace, state: &WindowState<'_>, messages: &mut Vec<Message>) {
    let speeds = ui.menu_button(work.transport.speed.to_string(), |ui| {
        for speed in Speed::all() {
            if ui.selectable_label(speed == work.transport.speed, speed.to_string()).clicked() {
                messages.push(WorkspaceCommand::SetSpeed(speed).into());
            }
        }
    });
    speeds
        .response
        .accessible_name(format!("Speed {}", work.transport.speed))
        .on_hover_text("The speed; or press + and -");
    for action in [debug::LOOP, debug::TAKE_OVER, debug::GO_LIVE] {
        if (action.is_available)(state) {
            action.attach_to(ui.add(Button::new(action.label).selected((action.is_on)(state))), messages);
        }
    }
}

fn position(ui: &mut Ui, work: &Workspace, messages: &mut Vec<Message>) {
    let last = work.span().to.to_string();
    let text = format!("tick {:>width$} / {last}", work.tick_shown().0, width = last.len());
    let button = Button::new(RichText::new(text).monospace().size(13.0).strong());
    debug::GO_TO_TICK.attach_to(ui.add(button), messages);
    if work.session().is_some()
        && ui.available_width() > ROOM_FOR_THE_TIME
        && let Some(seconds) = work.pace().seconds(work.tick_shown().0)
    {
        ui.label(RichText::new(words::clock_time(seconds)).monospace().weak());
    }
}

fn status(ui: &mut Ui, work: &Workspace) {
    let (text, color) = describe_playback(work, theme::of(ui));
    let (_, dot) = ui.allocate_space(vec2(12.0, 12.0));
    Icon::Dot.paint(ui.painter(), dot.center(), color);
    ui.add(Label::new(widgets::prose(&text, &TextStyle::Body.resolve(ui.style()), color)).truncate());
}

fn describe_playback(work: &Workspace, theme: &Theme) -> (String, Color32) {
    if work.is_catching_up() {
        return (format!("Going to tick {}…", work.playhead()), theme.accent);
    }
    let (text, color) = match (&work.transport.stop_reason, work.playback()) {
        (Some(StopReason::Hit(hit)), _) => return (format!("Stopped: {}", hit.reasons.join("; ")), theme.changed),
        (Some(StopReason::End(Forwards)), _) => ("End of the recording", theme.weak),
        (Some(StopReason::End(Backwards)), _) => ("Start of the recording", theme.weak),
        (Some(StopReason::NoHit(Forwards)), _) => ("No hit after this tick", theme.changed),
        (Some(StopReason::NoHit(Backwards)), _) => ("No hit before this tick", theme.changed),
        (None, Playback::Live { .. }) if work.waits_for_turns() => ("Recording: your move", theme.error),
        (None, Playback::Live { is_running: false, .. }) => ("Recording paused", theme.error),
        (None, Playback::Live { is_running: true, .. }) => ("Recording", theme.error),
        (None, Playback::Paused | Playback::Shared { is_running: false }) => ("Paused", theme.weak),
        (None, Playback::Playing(Forwards)) => ("Playing", theme.accent),
        (None, Playback::Playing(Backwards)) => ("Playing in reverse", theme.accent),
        (None, Playback::Searching { .. }) => ("Searching…", theme.accent),
        (None, Playback::Shared { is_running: true }) => ("Live on the relay", theme.accent),
        (None, Playback::Following) => ("Following the file", theme.accent),
    };
    (text.to_owned(), color)
}

fn progress(ui: &mut Ui, state: &WindowState<'_>) {
    let model = state.model;
    if model.project.as_ref().is_some_and(ProjectFeed::is_building) {
        ui.label("Building");
        ui.spinner();
    }
    let indexing = state.work().and_then(|work| {
        let done = work.indexer().progress(work.span())?;
        let ticks_left = (1.0 - done) * work.span().count() as f32;
        (ticks_left > WORTH_SHOWING_TICKS).then_some(("Indexing", done))
    });
    let replaying =
        state.library().filter(|_| state.is_in_library()).and_then(Library::progress).map(|done| ("Replaying", done));
    if let Some((activity, fraction)) = model.file_jobs.progress().or(indexing).or(replaying) {
        let bar = ProgressBar::new(fraction).desired_width(110.0).desired_height(16.0);
        ui.add(bar.text(RichText::new(activity).small())).accessible_name(activity);
        ui.request_repaint_after(Duration::from_millis(100));
    }
}
