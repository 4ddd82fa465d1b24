//! The whole run at once: a lane for each state machine, input, plot and breakpoint.

mod content;
mod lane;
mod left_out;
mod rows;

use eframe::egui::{Button, Id, Key, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};

use crate::base::TickRange;
use crate::condition::{Diagnostic, Expression};
use crate::model::WorkspaceCommand;
use crate::ui::action::Signal;
use crate::ui::actions;
use crate::ui::colors;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::scrubber::Scrubber;
use crate::ui::subject::subject;
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, ExpressionField, Icon, text_in};
use content::LaneContent;
use lane::LanePainter;
use rows::{Choices, Lane, LaneRow};

pub const KIND: PanelKind = PanelKind::of::<TimelinePanel>(
    "Timeline",
    Key::T,
    "The whole run at once, with a lane for each thing that changes",
)
.beside(&[]);

const LABEL_WIDTH: f32 = 200.0;
const LANE_HEIGHT: f32 = 19.0;
const PLOT_HEIGHT: f32 = 48.0;
/// Kept clear for the scroll bar, so that the lanes line up with the ruler.
const GUTTER: f32 = 10.0;
/// The pointer need only be this near a mark to read it or to land on it.
const SNAP_POINTS: f32 = 4.0;

#[derive(Default)]
struct TimelinePanel {
    choices: Choices,
    draft: String,
    diagnostic: Option<Diagnostic>,
    listed: Option<RowList>,
    scrubber: Scrubber,
    /// The span that the open context menu is about.
    menu_span: Option<TickRange>,
    painter: LanePainter,
}

/// The rows of machines and inputs, of which there can be thousands, kept between frames.
struct RowList {
    made_from: (u64, usize, Choices),
    pinned: Vec<LaneRow>,
    grouped: Vec<LaneRow>,
}

impl Panel for TimelinePanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let work = view.work;
        if let Some(diagnostic) = &self.diagnostic {
            widgets::show_diagnostic(ui, diagnostic);
        }
        let (_, header) = ui.allocate_space(vec2(ui.available_width(), Scrubber::HEIGHT));
        let (corner, ruler) = header.split_left_right_at_x(header.left() + LABEL_WIDTH);
        let ruler = ruler.with_max_x((ruler.right() - GUTTER).max(ruler.left() + 1.0));
        let mut corner = ui.new_child(UiBuilder::new().max_rect(corner));
        widgets::search_field(&mut corner, &mut self.choices.query, "Filter the lanes", LABEL_WIDTH - 8.0);
        self.scrubber.show(ui, view, axis, ruler);
        left_out::show(ui, view);
        self.choices.subject = subject(work);
        let key = (
            work.indexer().overview().map_or(0, |overview| overview.machines_revision)
                + work.indexer().truncation_count,
            work.queries
                .inputs
                .iter()
                .filter(|query_key| work.indexer().lane(query_key).is_none_or(|spans| spans.has_changed()))
                .count(),
            self.choices.clone(),
        );
        let listed = self.listed.take().filter(|listed| listed.made_from == key).unwrap_or_else(|| {
            let (pinned, grouped) = rows::grouped(work, &self.choices);
            RowList { made_from: key, pinned, grouped }
        });
        let RowList { pinned, grouped, .. } = &listed;
        let (pinned_leading, leading): (Vec<_>, Vec<_>) =
            rows::leading(work, &self.choices).into_iter().partition(|row| self.choices.pinned.contains(&row.title));

        if [pinned, grouped, &pinned_leading, &leading].iter().all(|rows| rows.is_empty()) {
            return widgets::empty_state(
                ui,
                "No lanes to show. Enum fields get one by themselves; add any other expression above.",
            );
        }
        let whole = ui.available_rect_before_wrap();
        let tracks = Rect::from_x_y_ranges(ruler.x_range(), whole.y_range());
        let scale = axis.scale(tracks);
        let last_shown = axis.is_zoomed().then(|| scale.visible().to);
        if work.indexer().last_tick_shown != last_shown {
            view.send(WorkspaceCommand::SetLastTickShown(last_shown));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let height_of = |row: &LaneRow| if row.is_plot(work) { PLOT_HEIGHT } else { LANE_HEIGHT };
        for row in pinned_leading.iter().chain(pinned) {
            let (_, rect) = ui.allocate_space(vec2(whole.width(), height_of(row)));
            self.row(ui, view, axis, row, rect.with_max_x(tracks.right()));
        }
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(LANE_HEIGHT).show_viewport(ui, |ui, visible| {
            let origin = ui.max_rect().min;
            let mut y = 0.0;
            for row in leading.iter().chain(grouped) {
                let height = height_of(row);
                if y + height >= visible.top() && y <= visible.bottom() {
                    self.row(
                        ui,
                        view,
                        axis,
                        row,
                        Rect::from_min_size(origin + vec2(0.0, y), vec2(tracks.right() - origin.x, height)),
                    );
                }
                y += height;
            }
            ui.allocate_space(vec2(1.0, y));
        });
        axis.paint_playhead(ui, view, tracks, scale);
        self.listed = Some(listed);
    }

    fn show_beside_tab(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        actions::view::FIT_TIMELINE.attach_to(ui.add_enabled(axis.is_zoomed(), Button::new("Fit")), view.messages);
        for (label, factor) in [("Zoom out", 0.5), ("Zoom in", 2.0)] {
            let button = ui.add_enabled(factor > 1.0 || axis.is_zoomed(), Button::new(label));
            if button.on_hover_text("Or hold Ctrl and turn the wheel").clicked() {
                axis.zoom_around(f64::from(view.work.playhead().0) + 0.5, factor);
            }
        }
        ui.checkbox(&mut self.choices.shows_constant, "Show lanes that never change");
        let field = ExpressionField {
            label: "New lane",
            hint: "Add a plot or a lane…",
            symbols: view.work.source().symbols(),
            parse: Expression::parse,
            width: (ui.available_width() - LABEL_WIDTH).clamp(80.0, 320.0),
        };
        let entry = field.show(ui, &mut self.draft);
        if entry.is_submitted {
            view.send(WorkspaceCommand::AddTrack(std::mem::take(&mut self.draft).trim().to_owned()));
        }
        self.diagnostic = entry.diagnostic;
    }
}

impl TimelinePanel {
    fn row(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, row: &LaneRow, rect: Rect) {
        let (label, track) = rect.split_left_right_at_x(rect.left() + LABEL_WIDTH);
        let content = LaneContent::of(row, view);
        let scale = axis.scale(track);
        self.label(ui, view, row, content.as_ref(), label);
        let painted = track.shrink2(vec2(0.0, 1.5));
        if let (Lane::Track(index), None) = (&row.lane, &content) {
            let diagnostic = view.work.queries.tracks[*index].as_ref().err();
            for diagnostic in diagnostic.iter() {
                text_in(
                    ui.painter(),
                    painted,
                    &diagnostic.message.replace('`', ""),
                    theme::small_font(),
                    view.theme.error,
                );
            }
        }
        let Some(content) = content else { return };
        ui.painter().rect_filled(painted, 2.0, view.theme.inset);
        self.painter.paint(ui, view, row, &content, painted, scale);

        let response =
            widgets::labelled(ui, track, Id::unique(("lane", &row.lane)), Sense::CLICK | Sense::DRAG, || {
                format!("Lane {}", row.title)
            });
        axis.interact(ui, view, &response, scale);
        if response.secondary_clicked() {
            self.menu_span = response.interact_pointer_pos().and_then(|pointer| content.span_at(scale.tick(pointer.x)));
        }
        response.context_menu(|ui| lane_menu(ui, view, row, self.menu_span));
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
        let near = scale.near(pointer.x, SNAP_POINTS);
        if let Some(mark) = content.mark_in(near) {
            axis.link(view, &response, mark);
        }
        lane::hover(response, &content.describe(view, &row.title, scale.tick(pointer.x), near));
    }

    fn label(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        row: &LaneRow,
        content: Option<&LaneContent<'_>>,
        rect: Rect,
    ) {
        let theme = view.theme;
        let line = rect.with_max_y(rect.top() + LANE_HEIGHT).with_max_x(rect.right() - 4.0);
        let response = widgets::labelled(ui, rect, Id::unique(("label", &row.lane)), Sense::click(), || {
            format!("Label {}", row.title)
        });
        widgets::highlight_row(ui, &response, false);
        let fold = match &row.lane {
            Lane::Group { name, is_open } => Some((name.as_str(), *is_open)),
            Lane::Events { is_open } => Some(("events", *is_open)),
            _ => None,
        };
        if let Some((name, is_open)) = fold {
            Icon::fold(is_open).paint(ui.painter(), line.left_center() + vec2(7.0, 0.0), theme.weak);
            widgets::path_in(ui.painter(), line.with_min_x(line.left() + 16.0), &row.title, theme.strong);
            return toggle(&mut self.choices.toggled, name, response.clicked());
        }
        let is_pinned = self.choices.pinned.contains(&row.title);
        let mut right = line.right();
        let mut button = |icon: Icon, verb: &str, color| {
            right -= ROW_HEIGHT;
            let place = line.with_min_x(right).with_max_x(right + ROW_HEIGHT);
            let label = format!("{verb} {}", row.title);
            icon.button_at(ui, place, Id::unique((verb, &row.lane)), &label, color).on_hover_text(label).clicked()
        };
        if ui.rect_contains_pointer(rect) || is_pinned {
            let (verb, color) = if is_pinned { ("Unpin", theme.accent) } else { ("Pin", theme.weak) };
            toggle(&mut self.choices.pinned, &row.title, button(Icon::Pin, verb, color));
            if let Lane::Track(index) = row.lane
                && button(Icon::Close, "Remove", theme.weak)
            {
                view.send(WorkspaceCommand::RemoveTrack(index));
            }
        }
        let name = row.name_in_group.as_ref().unwrap_or(&row.title);
        let color = match &row.lane {
            Lane::Hits(index) => theme.ink(*index),
            Lane::EventKind(name) => colors::of_event(theme, name),
            _ => theme.text,
        };
        let end = widgets::path_in(
            ui.painter(),
            line.with_min_x(line.left() + if row.name_in_group.is_some() { 16.0 } else { 2.0 }).with_max_x(right),
            name,
            color,
        );
        let value = content.and_then(|content| content.value_at(view.work.playhead())).filter(|value| value != "false");
        text_in(
            ui.painter(),
            line.with_min_x(end + 7.0).with_max_x(right),
            &value.unwrap_or_default(),
            theme::small_font(),
            theme.weak,
        );
        response.context_menu(|ui| lane_menu(ui, view, row, None));
        if let Lane::Machine(path) = &row.lane
            && response.on_hover_text(format!("{path}: click for its diagram")).clicked()
        {
            view.send(Signal::ShowMachine(path.clone()));
        }
    }
}

fn lane_menu(ui: &mut Ui, view: &mut View<'_>, row: &LaneRow, span: Option<TickRange>) {
    if let Some(span) = span {
        let offers = [
            ("Go to its start", WorkspaceCommand::Seek(span.from)),
            ("Go to its end", WorkspaceCommand::Seek(span.to)),
            ("Loop this span", WorkspaceCommand::SetLoop(Some(span))),
        ];
        view.offer(ui, offers);
        ui.separator();
    }
    match &row.lane {
        Lane::Machine(_) | Lane::Track(_) | Lane::Input(_) => view.value_menu(ui, &row.title),
        Lane::EventKind(name) => view.event_menu(ui, name),
        _ => actions::view::FIT_TIMELINE.attach_to(ui.button(actions::view::FIT_TIMELINE.label), view.messages),
    }
}

fn toggle(set: &mut std::collections::BTreeSet<String>, name: &str, was_clicked: bool) {
    if was_clicked && !set.remove(name) {
        set.insert(name.to_owned());
    }
}
