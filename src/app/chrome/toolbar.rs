//! The top row: menus, the transport, and what is happening.

use std::time::Duration;

use eframe::egui::{Align, Button, Label, Layout, MenuBar, ProgressBar, RichText, Ui, vec2};

use super::{Shell, shortcut_text, wire};
use crate::app::action::{Action, Request};
use crate::app::command::{Command, MENUS};
use crate::app::model::{Halt, Mode, Speed, Workspace};
use crate::app::opening::Target;
use crate::app::theme;
use crate::app::widgets::Icon;
use crate::base::Direction::{Backwards, Forwards};
use crate::base::{files, words};

pub fn toolbar(ui: &mut Ui, shell: &Shell<'_>, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.set_height(26.0);
        ui.allocate_ui(vec2(205.0, 26.0), |ui| MenuBar::new().ui(ui, |ui| menus(ui, shell, actions)));
        if let Some(work) = shell.workspace {
            ui.separator();
            transport(ui, work, actions);
            switches(ui, work, shell, actions);
            ui.separator();
            position(ui, work, actions);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if shell.allows(Command::ReportBug) {
                wire(ui.button("Report a bug (F8)"), Command::ReportBug, actions);
            }
            progress(ui, shell);
            if let Some(work) = shell.workspace {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| status(ui, work));
            }
        });
    });
}

fn menus(ui: &mut Ui, shell: &Shell<'_>, actions: &mut Vec<Action>) {
    ui.spacing_mut().button_padding.x = 4.0;
    for menu in &MENUS {
        ui.menu_button(menu.title, |ui| {
            for (index, group) in menu.groups.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                for &command in *group {
                    let button = Button::selectable(shell.is_on(command) == Some(true), shell.label(command))
                        .shortcut_text(shortcut_text(ui, command, 1));
                    wire(ui.add_enabled(shell.allows(command), button), command, actions);
                }
                if group.contains(&Command::Open) {
                    things_to_open(ui, shell, actions);
                }
            }
        });
    }
}

fn things_to_open(ui: &mut Ui, shell: &Shell<'_>, actions: &mut Vec<Action>) {
    ui.menu_button("Recent files", |ui| {
        if shell.recent_files.is_empty() {
            ui.weak("None yet");
        }
        for path in shell.recent_files {
            if ui.button(files::name_of(path)).on_hover_text(path.display().to_string()).clicked() {
                actions.push(Action::Open(Target::File(path.clone())));
            }
        }
    });
    if shell.catalog.0.len() > 1 {
        ui.menu_button("Play a game", |ui| {
            let chosen = shell.catalog.names().filter(|name| ui.button(*name).clicked());
            actions.extend(chosen.map(|name| Action::Open(Target::Game(Some(name.to_owned())))));
        });
    }
}

fn transport(ui: &mut Ui, work: &Workspace, actions: &mut Vec<Action>) {
    let (theme, mode) = (theme::of(ui), work.transport.mode);
    let buttons = [
        (Icon::End(Backwards), Command::ToEnd(Backwards)),
        (Icon::NextHit(Backwards), Command::NextHit(Backwards)),
        (Icon::Step(Backwards), Command::Step(Backwards)),
        (Icon::Play(Backwards), Command::PlayInReverse),
        (if mode == Mode::Paused { Icon::Play(Forwards) } else { Icon::Pause }, Command::PlayOrPause),
        (Icon::Step(Forwards), Command::Step(Forwards)),
        (Icon::NextHit(Forwards), Command::NextHit(Forwards)),
        (Icon::End(Forwards), Command::ToEnd(Forwards)),
    ];
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for (icon, command) in buttons {
            let (id, rect) = ui.allocate_space(vec2(28.0, 24.0));
            let is_lit = command == Command::PlayOrPause
                || (command == Command::PlayInReverse && mode == Mode::Playing(Backwards));
            wire(
                icon.button_at(ui, rect, id, &command.label(), if is_lit { theme.accent } else { theme.text }),
                command,
                actions,
            );
        }
    });
}

fn switches(ui: &mut Ui, work: &Workspace, shell: &Shell<'_>, actions: &mut Vec<Action>) {
    let speeds = ui.menu_button(format!("Speed {}", work.transport.speed), |ui| {
        let chosen = Speed::all()
            .filter(|speed| ui.selectable_label(*speed == work.transport.speed, speed.to_string()).clicked());
        actions.extend(chosen.map(|speed| Request::SetSpeed(speed).into()));
    });
    speeds.response.on_hover_text("Or press + and -");
    for command in [Command::ToggleLoop, Command::TakeOver, Command::FollowFile]
        .into_iter()
        .filter(|command| shell.allows(*command))
    {
        let is_on = shell.is_on(command).unwrap_or(work.transport.mode == Mode::Following);
        wire(ui.add(Button::new(command.label()).selected(is_on)), command, actions);
    }
}

fn position(ui: &mut Ui, work: &Workspace, actions: &mut Vec<Action>) {
    let last = work.span().to.to_string();
    let text = format!("tick {:>width$} / {last}", work.tick_shown().0, width = last.len());
    wire(
        ui.add(Button::new(RichText::new(text).monospace().size(13.0).strong()).frame_when_inactive(false)),
        Command::GoToTick,
        actions,
    );
    if let Some(seconds) = work.session().and_then(|_| work.pace().seconds(work.tick_shown().0)) {
        ui.label(RichText::new(words::clock_time(seconds)).monospace().weak());
    }
}

fn status(ui: &mut Ui, work: &Workspace) {
    let theme = theme::of(ui);
    let (text, color) = match (&work.transport.halt, work.transport.mode) {
        _ if work.is_catching_up() => (format!("Going to tick {}…", work.cursor()), theme.accent),
        (Some(Halt::Hit(firing)), _) => (format!("Stopped: {}", firing.reasons.join("; ")), theme.changed),
        (Some(Halt::End(Forwards)), _) => ("End of the recording".to_owned(), theme.weak),
        (Some(Halt::End(Backwards)), _) => ("Start of the recording".to_owned(), theme.weak),
        (Some(Halt::NoHit(Forwards)), _) => ("No hit after this tick".to_owned(), theme.changed),
        (Some(Halt::NoHit(Backwards)), _) => ("No hit before this tick".to_owned(), theme.changed),
        _ if work.waits_for_turns() => ("Recording: your move".to_owned(), theme.error),
        (None, Mode::Paused) if work.is_live() => ("Recording paused".to_owned(), theme.error),
        _ if work.is_live() => ("Recording".to_owned(), theme.error),
        (None, Mode::Paused) => ("Paused".to_owned(), theme.weak),
        (None, Mode::Playing(Forwards)) => ("Playing".to_owned(), theme.accent),
        (None, Mode::Playing(Backwards)) => ("Playing in reverse".to_owned(), theme.accent),
        (None, Mode::Searching(_)) => ("Searching…".to_owned(), theme.accent),
        (None, Mode::Following) if work.is_on_a_relay() => ("Live on the relay".to_owned(), theme.accent),
        (None, Mode::Following) => ("Following the file".to_owned(), theme.accent),
    };
    let (_, dot) = ui.allocate_space(vec2(12.0, 12.0));
    Icon::Dot.paint(ui.painter(), dot.center(), color);
    ui.add(Label::new(RichText::new(text).color(color)).truncate());
}

fn progress(ui: &mut Ui, shell: &Shell<'_>) {
    /// The few newest ticks of live play are always being indexed, and need no bar.
    const WORTH_SHOWING_TICKS: f32 = 200.0;
    let indexing = shell.workspace.and_then(|work| {
        work.survey.progress(work.span()).filter(|done| (1.0 - done) * work.span().count() as f32 > WORTH_SHOWING_TICKS)
    });
    if let Some((activity, fraction)) = shell.filing.progress().or(indexing.map(|done| ("Indexing", done))) {
        ui.add(
            ProgressBar::new(fraction).desired_width(110.0).desired_height(16.0).text(RichText::new(activity).small()),
        )
        .accessible_name(activity);
        ui.request_repaint_after(Duration::from_millis(100));
    }
}
